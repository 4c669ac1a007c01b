"""What the name of a tag or a run says that it holds. All the vocabulary is here."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

from tutor.logs import set_up

CurveKind = Literal["cross entropy", "error", "loss", "accuracy", "score"]
Role = Literal["weights", "biases", "gradients", "bias gradients", "activations", "sums"]


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


TRAINING = _set("train training trn")
TEST = _set("test testing")
HELD_OUT = TEST | _set("val valid validation eval evaluation dev holdout")
_KINDS: dict[CurveKind, frozenset[str]] = {
    "cross entropy": _set("crossentropy xent xentropy ce bce cce logloss"),
    "error": _set("mse rmse mae msle huber squarederror"),
    "loss": _set("loss losses cost nll 손실 потери perdida pérdida"),
    "accuracy": _set("accuracy acc 정확도 точность exactitud"),
    "score": _set("auc auroc f1 iou miou meanap precision recall"),
}
MEASURES = frozenset().union(*_KINDS.values())
# A tag with only these words is a whole measure. With others, it may be one part of a loss.
PLAIN = MEASURES | TRAINING | HELD_OUT | _set("epoch step iter total mean avg average metrics")
PLAIN |= _set("sparse categorical binary running per summaries scalars")
_NOT_THE_GOAL = _set("weight weights scale std stddev var max min grad gradient time best lowest")
_NOT_THE_GOAL |= _set("reg regularization l2 kl kld summaries diff gap ratio change coef")
_NOT_THE_GOAL |= _set("delta drop")

# What Lightning and the Trainer log by themselves, several times at a step or with no meaning.
BOOKKEEPING = _set("epoch train/epoch hp_metric")
SKIPS_STEPS = "train/grad_norm"  # the Trainer's; under float16, one NaN is a skipped step

# In a GAN and in reinforcement learning, healthy losses do not fall. A GAN has both its players.
GENERATOR, DISCRIMINATOR = _set("g gen generator"), _set("d dis disc discriminator critic")
_PLAYERS = [(GENERATOR, DISCRIMINATOR), (_set("real"), _set("fake"))]
_PLAYERS += [(_set("actor policy pi"), _set("critic vf"))]
# The end of a tag, in Stable-Baselines3, CleanRL, RLlib, TF-Agents, ML-Agents, Tianshou or by hand.
_OF_AN_AGENT = _set("ep_rew_mean mean_reward episodic_return episode_reward_mean average_return")
_OF_AN_AGENT |= _set("episode_return_mean cumulative_reward reward rewards returns_stat_mean")
_OF_AN_AGENT |= _set("episode_reward episode_return total_reward average_reward avg_reward")
_OF_AN_AGENT |= _set("q_loss td_loss policy_loss policy_gradient_loss epsilon")

_WEIGHTS = _set("weight weights kernel kernels w embeddings")
_BIASES = _set("bias biases b")
_GRADIENTS = _set("grad grads gradient gradients")
_ACTIVATIONS = _set("activation activations act acts output outputs out")
_FUNCTIONS = _set("relu tanh sigmoid hidden")
_SUMS = _set("preactivation preactivations preact wxplusb")
_NOT_TRAINED = _set("moving running tracked update updates delta ratio adam momentum decay")
_NOT_TRAINED |= _set("class sample scale scaler penalty accum accumulation threshold")
STATISTICS = {
    **dict.fromkeys(["dead"], "dead"),
    **dict.fromkeys(["sparsity", "zero", "zeros"], "zeros"),
    **dict.fromkeys(["norm", "norms", "l2", "rms", "abs", "magnitude"], "norm"),
    **dict.fromkeys(["stddev", "std", "sd"], "stddev"),
    **{name: name for name in ("mean", "min", "max")},
}
_FILLER = _set("summaries summary histogram histograms hist params parameters data values of")
_FILLER |= _set("fraction frac share units step epoch total global") | TRAINING | HELD_OUT
_NOT_A_LAYER = _WEIGHTS | _BIASES | _GRADIENTS | _ACTIVATIONS | _SUMS | _FILLER | set(STATISTICS)
# Layers that only hand on what they get, and the ends of a network.
PASSIVE = _set("input inputs flatten reshape rescaling dropout pool pooling padding image images")
FINAL = _set("softmax probs probabilities prediction predictions pred preds logits attention mask")
FINAL |= _set("out output head")
_OF_THE_CALLBACK = re.compile(
    r"(?P<layer>.+)/(?:activations/(?:dead_units|summaries/\w+)"
    r"|(?P<part>weights|gradients)/(?P<variable>.+)/summaries/\w+)"
)

_PHRASES = [
    (r"mAP[\d-]*", "meanap"),
    (r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " "),
    (r"(?i)re lu", "relu"),
    (r"(?i)io u", "iou"),
    (r"(?i)cross.?entropy|log.loss", "crossentropy"),
    (r"(?i)(squared?|absolute)(.[a-z]+)?.error", "squarederror"),
    (r"(?i)value.loss", "vf loss"),  # but `loss_value` is an ordinary loss
    (r"^err ([GD])$", r"loss \1"),
    (r"(?i)\b([gd])loss", r"\1 loss"),
    (r"(?i)pre.act", "preact"),
    (r"(?i)wx.plus.b", "wxplusb"),
    (r"(?i)(train|val|test)(?=loss|acc)", r"\1 "),
    (r"(?i)(?<=\d)d(?![a-z])", ""),  # conv2d has no discriminator in it
]


def _spelled(name: str) -> list[str]:
    for pattern, replacement in _PHRASES:
        name = re.sub(pattern, replacement, name)
    return re.findall(r"(?:l2|f1)(?![a-z\d])|[^\W\d_]+", name.lower())


@lru_cache(maxsize=4096)
def words(name: str) -> frozenset[str]:
    return frozenset(_spelled(name))


def curve_kind(name: str) -> CurveKind | None:
    found = words(name)
    if found & _NOT_THE_GOAL:
        return None
    kinds = [kind for kind, known in _KINDS.items() if found & known]
    if "accuracy" in kinds and "top" in found and not re.search(r"(?i)top.?1(?!\d)", name):
        return "score"
    # In `loss/accuracy` and `accuracy/loss`, the last part decides.
    last = [kind for kind in kinds if words(name.rpartition("/")[2]) & _KINDS[kind]]
    return "accuracy" if "accuracy" in last else next(iter(last or kinds), None)


def has_two_players(losses: Iterable[str]) -> bool:
    found = [words(name) for name in losses]
    return any(
        any(w & one and not w & other for w in found) and any(w & other for w in found)
        for one, other in _PLAYERS
    )


@lru_cache(maxsize=4096)
def is_of_an_agent(tag: str) -> bool:
    parts = tag.split("/")
    return any("_".join(_spelled("/".join(parts[i:]))) in _OF_AN_AGENT for i in range(len(parts)))


def is_rate(tag: str) -> bool:
    return "lr" in words(tag) or {"learning", "rate"} <= words(tag)


def layer_and_role(tag: str) -> tuple[str, Role] | None:
    """`summaries_callback` has a fixed form, in which a layer may have any name."""
    if not (own := _OF_THE_CALLBACK.fullmatch(tag)):
        found = None if tag in set_up.TAGS else _role(tag)
        return (_layer_name(tag), found) if found else None
    if own["part"] is None:
        return own["layer"], "activations"
    found = _role(f"{own['part']}/{own['variable']}")
    return (own["layer"], found) if found else None


def _role(tag: str) -> Role | None:
    found = words(tag)
    if found & _NOT_TRAINED or found & _KINDS["loss"]:
        return None
    if re.fullmatch(r"weights/(mean|variance|count)", tag):  # Keras's Normalization layer
        return None
    if found & _GRADIENTS:
        return "bias gradients" if found & (_BIASES | {"beta", "gamma"}) else "gradients"
    if found & {"beta", "gamma", "state"} or re.search(r"(?i)(attention|attn).weights$", tag):
        return None
    # The last part decides: `output/weights/bias` holds biases.
    for part in reversed(re.split(r"[/.]", tag)):
        for name, known in _ROLES:
            if words(part) & known:
                return name
    return "activations" if found & (_FUNCTIONS | {"dead", "sparsity"}) else None


_ROLES: list[tuple[Role, frozenset[str]]] = [
    ("biases", _BIASES),
    ("weights", _WEIGHTS),
    ("sums", _SUMS),
    ("activations", _ACTIVATIONS),
]


def statistic(tag: str) -> str | None:
    found = words(tag.rpartition("/")[2] if _OF_THE_CALLBACK.fullmatch(tag) else tag)
    return next((name for word, name in STATISTICS.items() if word in found), None)


def _layer_name(tag: str) -> str:
    """`fc1` for `grads/fc1.weight`, and `dense_1` for `dense_1/kernel_0`. It may be empty."""
    tag = re.sub(r"(?i)grad_[\d.inf]+_norm|wx_plus_b|pre_act\w*|(?<=\w):0", "", tag)
    tag = re.sub(r"(?<=/)(kernel|bias|embeddings|stddev|mean|max|min)_\d", r"\1", tag)
    parts = [part for part in tag.split("/") if part]
    # A layer may itself be called `output`.
    called = [part for part in re.split(r"[/.]", tag) if part.lower() in ("out", "output")]
    kept = [_without_roles(part) for part in parts]
    name = "/".join(dict.fromkeys(filter(None, kept)))
    if called and (_role(tag) != "activations" or words(tag) & {"activations", "activation"}):
        return f"{name}/{called[0]}".lstrip("/")
    return name


def _without_roles(part: str) -> str:
    def keep(match: re.Match[str]) -> str:
        word, found = match[1], words(match[1])
        if word.lower() == "l2":  # the norm in `weights_l2`, but a layer in `l2.weight`
            return "" if match.start() else match[0]
        if found and found <= _NOT_A_LAYER:
            return re.sub(r"\D", "", word)  # `W1` and `b1` belong to layer 1
        return match[0]

    return re.sub(r"([^\W_]+)[._ -]?", keep, part).strip("._ -")
