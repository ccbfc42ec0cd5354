"""The precision in which a checkpoint is stored."""

import json

from planner.architecture.config import WRITE_A_CARD, Config
from planner.schema.model_card import Weights

_SKIP_LISTS = ("modules_to_not_convert", "ignore", "exclude", "exclude_modules")


def checkpoint_weights(configs: list[Config], mixture: bool) -> tuple[Weights, Weights | None]:
    """The main precision, and that of attention and dense layers where it differs."""
    scheme = next((part for each in configs if (part := each.part("quantization_config"))), None)
    if scheme is None:
        return "bf16", None
    main = _precision(scheme)
    if not mixture:
        return main, None
    if any(each.get("expert_dtype") == "fp4" for each in (*configs, scheme)):
        return "mxfp4", main
    skipped = json.dumps(scheme.get(*_SKIP_LISTS))
    # A list that names only one projection of attention leaves most of it converted.
    whole_attention = any(f"self_attn{end}" in skipped for end in ('"', "*", ".*", ".o_proj"))
    return main, "bf16" if whole_attention else None


def _precision(scheme: Config) -> Weights:
    method = str(scheme.get("quant_algo", "quant_method")).lower()
    named: dict[str, Weights] = {"nvfp4": "nvfp4", "mxfp4": "mxfp4", "fp8": "fp8"}
    for name, weights in named.items():
        if name in method:
            return weights
    groups = scheme.part("config_groups")
    group = groups.part(*groups.values) if groups else scheme.part("global_quant_config")
    stored = (group.part("weights", "weight") if group else None) or scheme
    kind = str(stored.get("type", "dtype"))
    bits = stored.count("num_bits", "bits", "w_bit") or (
        4 if "4" in kind[:4] else 8 if "8" in kind[:4] else 0
    )
    if bits == 8 or scheme.get("load_in_8bit"):
        if not kind.startswith("f"):
            scheme.assume("The weights are 8-bit integers, which are sized and timed as FP8.")
        return "fp8"
    if bits == 4 and kind.startswith("f"):
        return "nvfp4" if stored.count("group_size") == 16 else "mxfp4"
    if bits == 4 or "int4" in method or "w4a" in method or scheme.get("load_in_4bit"):
        return "int4"
    raise scheme.error("quant_method", f"{method!r:.40} is not an 8-bit or 4-bit format.", WRITE_A_CARD)
