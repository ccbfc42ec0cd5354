"""What a call to an API costs, and how long it takes."""

from dataclasses import dataclass

import numpy as np

from planner.demand.lengths import mean_square_of
from planner.demand.traffic import Traffic
from planner.schema.catalog import Catalog
from planner.schema.offers import Api
from planner.serving.tails import lognormal_tail

BATCH_DEADLINE_S = 24 * 3600


@dataclass(frozen=True)
class Charge:
    """One line of an API's bill, for the mean call."""

    kind: str
    tokens: float
    price_per_mtok: float


def is_batch(api: Api, traffic: Traffic) -> bool:
    return api.batch_discount > 0 and (traffic.card.latency.deadline or 0) >= BATCH_DEADLINE_S


def charges(api: Api, traffic: Traffic) -> list[Charge]:
    """The cheapest bill: with no prompt cache, with only the shared prefix in it, or with all input written."""
    bills = [_bill(api, traffic, hit_share=0, new_price=api.input_per_mtok)]
    if traffic.card.reuse and api.cache_read_per_mtok is not None:
        found = traffic.found_within(api.cache_retention_s) if api.cache_retention_s else 1
        write = api.input_per_mtok if api.cache_write_per_mtok is None else api.cache_write_per_mtok
        bills.append(_bill(api, traffic, traffic.hit_rate(0), api.input_per_mtok))
        bills.append(_bill(api, traffic, traffic.hit_rate(found), write))
    return min(bills, key=price_per_call)


def price_per_call(bill: list[Charge]) -> float:
    return sum(charge.tokens * charge.price_per_mtok for charge in bill) / 1e6


def _bill(api: Api, traffic: Traffic, hit_share: float, new_price: float) -> list[Charge]:
    long_calls, long_input = traffic.inputs.above(api.long_context_tokens or np.inf)
    # Cached tokens of a long call rise in price as its other input does.
    long_factor = (
        (api.long_input_per_mtok or api.input_per_mtok) / api.input_per_mtok if api.input_per_mtok else 1
    )
    new_kind = "input" if new_price == api.input_per_mtok else "cache-write"
    prefix, discount = ("batch ", 1 - api.batch_discount) if is_batch(api, traffic) else ("", 1)
    bill = []
    for context, input_share, call_share, factor, output_price in (
        ("", 1 - long_input, 1 - long_calls, 1, api.output_per_mtok),
        (
            "long-context ",
            long_input,
            long_calls,
            long_factor,
            api.long_output_per_mtok or api.output_per_mtok,
        ),
    ):
        input_tokens = traffic.inputs.mean * input_share
        for kind, tokens, price in (
            (new_kind, input_tokens * (1 - hit_share), new_price * factor),
            ("cached input", input_tokens * hit_share, (api.cache_read_per_mtok or 0) * factor),
            ("output", traffic.outputs.mean * call_share, output_price),
        ):
            if tokens > 1e-9:
                bill.append(Charge(prefix + context + kind, tokens, price * discount))
    return bill


def latency_s(api: Api, traffic: Traffic, catalog: Catalog) -> dict[str, float]:
    """The model's own times, at the percentile. The provider's speed is taken as steady, so only lengths vary."""
    first_s = catalog.rules["api-first-token-s"].value if api.first_token_s is None else api.first_token_s
    token_s = 1 / (api.output_tokens_per_s or catalog.rules["api-output-tokens-per-s"].value)
    outputs, card = traffic.outputs, traffic.card
    # Retries add so many calls to every request, and one more to a share of them.
    retried, retry_share = divmod(card.retries * card.calls_per_request, 1)
    least_calls = card.calls_per_request + retried
    call_s = first_s + max(outputs.mean - 1, 0) * token_s
    variance = max(float(mean_square_of(outputs.edges)) - outputs.mean**2, 0) * token_s**2

    def late(limit_s: float, calls: float) -> float:
        if calls == 1:
            return outputs.above((limit_s - first_s) / token_s + 1)[0]
        return float(lognormal_tail(*np.array([limit_s, calls * call_s, calls * variance])))

    if least_calls == 1 and not retry_share:
        response_s = first_s + max(float(outputs.at(1 - traffic.limits.miss_share)) - 1, 0) * token_s
    else:
        low, response_s = 0.0, 1e3 * call_s * (least_calls + 1)
        for _ in range(32):
            middle = (low + response_s) / 2
            share = (1 - retry_share) * late(middle, least_calls)
            share += retry_share * late(middle, least_calls + 1)
            low, response_s = (middle, response_s) if share > traffic.limits.miss_share else (low, middle)
    return {"first_token": first_s, "per_token": token_s, "response": response_s}
