"""An open model: its shape, checkpoint, licence and scores."""

from typing import Literal, Self

from pydantic import Field, NonNegativeInt, PositiveInt, model_validator

from planner.schema.base import Record, Sourced

Weights = Literal["bf16", "fp8", "nvfp4", "mxfp4", "int4"]
Kv = Literal["bf16", "fp8"]


class Attention(Record):
    """Layers that keep and read context in the same way."""

    kind: Literal["grouped", "latent", "index", "linear", "encoder"] = "grouped"
    """What a layer keeps. `grouped`: a key and a value for each KV head. `latent`: one vector for all heads.
    `index`: one key, by which sparse attention picks tokens. `linear`: a state of fixed size.
    `encoder`: nothing."""
    layers: PositiveInt
    heads: PositiveInt
    """Query heads."""
    head_size: PositiveInt
    """The mean of a head's key and value sizes."""
    kv_heads: PositiveInt | None = None
    """Needed by `grouped`."""
    latent_size: PositiveInt | None = None
    """Values kept for a token. Needed by `latent`."""
    state_bytes: PositiveInt | None = None
    """Of one sequence in one layer. Needed by `linear`."""
    window_tokens: PositiveInt | None = None
    """A sliding or chunked window: no more tokens than this are kept."""
    selected_tokens: PositiveInt | None = None
    """Sparse attention: every token is kept, but no more than this are read."""
    compression: PositiveInt = 1
    """Tokens that share one cache entry."""
    fp8_entry_bytes: PositiveInt | None = None
    """Of one entry in an FP8 cache, where that is more than a byte a value."""

    @model_validator(mode="after")
    def _has_its_size(self) -> Self:
        needed = {"grouped": "kv_heads", "latent": "latent_size", "linear": "state_bytes"}.get(self.kind)
        if needed and getattr(self, needed) is None:
            raise ValueError(f"{self.kind} attention needs {needed}.")
        return self


class Experts(Record):
    """The routed experts of a mixture. Shared experts count as dense parameters."""

    layers: PositiveInt
    count: PositiveInt
    """In one layer."""
    active: PositiveInt
    """That one token uses in one layer."""
    parameters: PositiveInt
    """Of all routed experts in all layers."""

    @model_validator(mode="after")
    def _active_within_count(self) -> Self:
        if self.active > self.count:
            raise ValueError(f"a token cannot use {self.active} of {self.count} experts.")
        return self


class ModelCard(Sourced):
    """What is needed to size a model and to choose it. `planner model CONFIG --out FILE` writes one."""

    id: str
    """The Hugging Face id, or any name."""
    role: Literal["llm", "embedding", "reranker"] = "llm"
    context_tokens: PositiveInt
    """The longest sequence, input and output together."""
    licence: str = "unknown"
    commercial_use: bool = True
    scores: dict[str, float] = Field(default_factory=dict)
    """By scale, such as `arena_text` and `arena_webdev`."""
    assumptions: tuple[str, ...] = ()
    """Defaults taken where the config was silent."""
    native_weights: Weights = "bf16"
    """The checkpoint's precision; of its routed experts, if it is mixed."""
    native_other_weights: Weights | None = None
    """Of a mixed checkpoint: the precision of attention and dense layers."""
    layers: PositiveInt
    hidden_size: PositiveInt
    vocabulary: PositiveInt
    tied_embeddings: bool = False
    """No output matrix is stored beside the embedding table."""
    attention: tuple[Attention, ...] = Field(min_length=1)
    attention_parameters: PositiveInt
    """Projections of all attention and linear layers."""
    dense_parameters: NonNegativeInt
    """Feed-forward layers, shared experts, routers and norms: what every token uses."""
    experts: Experts | None = None
    vision_parameters: NonNegativeInt = 0
    """Held in memory, and not used by text."""

    def __hash__(self) -> int:
        """Cheap, and possible although `scores` is a dict: sizes are cached by card."""
        return hash((self.id, self.attention_parameters))

    @property
    def embedding_parameters(self) -> int:
        return self.vocabulary * self.hidden_size * (1 if self.tied_embeddings else 2)

    @property
    def parameters(self) -> int:
        """All that an engine loads. Draft layers for speculative decoding are not counted."""
        routed = self.experts.parameters if self.experts else 0
        return self._always_used + routed + self.vision_parameters

    @property
    def active_parameters(self) -> int:
        """Those that one text token uses, the embedding table included."""
        routed = self.experts.parameters * self.experts.active // self.experts.count if self.experts else 0
        return self._always_used + routed

    @property
    def _always_used(self) -> int:
        return self.embedding_parameters + self.attention_parameters + self.dense_parameters
