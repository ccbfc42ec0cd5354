# A starting card: answers from a searched corpus. No public trace fits it, so every figure is an example.
name: Document search
workloads:
  search:
    task: Answers questions from the company's documents
    demand: {users: 2000, requests_per_user_per_day: 10}
    hours: office
    growth: 20%                   # a year
    input_tokens: 600             # instructions and question; the passages are added to this
    output_tokens: 300
    reuse: {shared_prefix: 400}   # the instructions
    pipeline:
      retrieval:
        passages: 6
        passage_tokens: 500
        corpus_tokens: 2e9        # sizes the storage
        time: 1 s                 # its part of the response limit
        # Each of these is planned as a workload of its own, and here needs a GPU:
        # embedding_models: [Qwen/Qwen3-Embedding-8B]
        # reranking_models: [BAAI/bge-reranker-v2-m3]
      logging: {retention: 90 days}
    latency: {response: 12 s}
    privacy: confidential         # public, internal, confidential or restricted
    models: [openai/gpt-oss-120b] # or capability: {arena_text: 1350}
