# Units of shared KV-cache storage, in US dollars. Capacity is usable. These are among the weakest figures of
# the catalogs: get a quotation. See docs/catalogs.md.
format: 1
shared_caches:
  nvme-node-8:
    name: Self-built NVMe node, 8 x 15.36 TB, 2 x 400 Gb
    price: 151000
    price_low: 123000
    price_high: 184000
    capacity_tb: 110
    read_gb_per_s: 71
    ports: 2
    rack_units: 1
    max_w: 800
    source: No public source was found
    as_of: '2026-10-30'
    basis: estimate
    evidence: none
    estimated: [price_low, price, price_high, rack_units, max_w, read_gb_per_s, capacity_tb]
    notes: >-
      Usable capacity is taken as 90% of the raw 123 TB, since a cache can be rebuilt and has no redundancy
      here. The price is a sum of parts, without software. Speed and power are those of one WEKApod node.

  wekapod-nitro-484:
    name: WEKApod Nitro, 8 nodes
    price: 1223000
    price_low: 1033000
    price_high: 1456000
    capacity_tb: 484
    read_gb_per_s: 568
    ports: 16
    rack_units: 8
    max_w: 6400
    source: WEKA WPS155-SAE figures relayed by a public sizing tool (no URL seen)
    as_of: '2026'
    basis: estimate
    evidence: relayed
    estimated: [price_low, price, price_high, max_w]
    notes: >-
      The smallest system, with the maker's usable capacity. The price is a sum of parts for 860 TB raw, and
      leaves out the licence, which is needed.

  powerscale-f710:
    name: Dell PowerScale F710 node
    price: 85000
    capacity_tb: 21.6
    read_gb_per_s: 7
    ports: 2
    rack_units: 1
    max_w: 800
    source: A sample bill of quantities in a public demo repository
    as_of: 2026-05
    basis: estimate
    evidence: relayed
    estimated: [price, read_gb_per_s, max_w, capacity_tb]
    notes: >-
      Usable capacity is the raw 38.4 TB at the WEKApod's ratio of usable to raw, 484 to 860. Speed is a
      seventh of a claim for seven nodes, over 100 Gb ports. One node alone is not a working system. Power is
      that of a WEKApod node.
