"""Find people's names in text with a DistilBERT named-entity model, on this machine.

CTranslate2 runs it. Its own converter needs PyTorch, so the weights are handed over here.
"""

import json
import re
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import batched, pairwise
from pathlib import Path
from typing import Any, Final

import ctranslate2
import numpy as np
from ctranslate2 import specs
from huggingface_hub import snapshot_download
from safetensors.numpy import load_file
from scipy.special import softmax
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from tokenizers import Tokenizer

from audit.errors import AuditError
from audit.masking.names import NoNameModelError

HUB_MODEL: Final = "dslim/distilbert-NER"
_REVISION: Final = "dfa2838a127384aabb82ed7719e16dab84c42a2a"
_FILES: Final = ["config.json", "tokenizer.json", "model.safetensors"]
# The model learnt from sentences, and misses more in long passages.
_PASSAGE: Final = re.compile(r"\S(?:.{0,300}(?=\s|$)|.{0,300})")
_HEADING: Final = re.compile(r"\W*((?:[^\W\d_][\w'’.-]* ){1,3}[^\W\d_][\w'’-]*)[ *]*[\r\n|]")
# Low, because a name left in costs more than a word taken out.
_LIKELY: Final = 0.2
_BATCH: Final = 8
_LETTERS: Final = re.compile(r"[^\W\d_]{2,}")
_CAPITALISED: Final = re.compile(
    r"(?<![\w'’])(?P<first>[A-ZÀ-Þ][a-zß-ÿ'’][^\W\d_]+)\b(?: [A-Z]\w+)?"
)
# A short word alone in capitals is a licence or a degree, such as RN or CPA.
_SHOUTED: Final = re.compile(
    r"\b[A-ZÀ-Ž][A-ZÀ-Ž'’-]+(?:,? (?:[A-Z]\.? )?[A-ZÀ-Ž][A-ZÀ-Ž'’-]+)+\b|\b[A-ZÀ-Ž]{5,}\b"
)
_VERB: Final = re.compile(
    r"['’]s| (?:is|was|has|had|can|will|would|and I|led|ran|\w+ed|\w+s (?:the|an?|our))\b"
)
_ONLY_A_PERSON, _COULD_BE = "'s mother said.", 0.5
_WELL_KNOWN, _SURE, _AROUND = "Dana", 0.85, 50


class NameModel:
    def __init__(self, folder: Path) -> None:
        config = json.loads((folder / _FILES[0]).read_bytes())
        weights = load_file(folder / _FILES[2])
        self._tokenizer = Tokenizer.from_file(str(folder / _FILES[1]))
        self._head = weights["classifier.weight"], weights["classifier.bias"]
        self._person = [int(at) for at, tag in config["id2label"].items() if "PER" in tag]
        if not self._person:
            raise ValueError("it has no tag for persons")
        with tempfile.TemporaryDirectory() as converted:
            _describe(config, weights).save(converted)
            self._encoder = ctranslate2.Encoder(converted, compute_type="auto")
        self._found: dict[str, list[tuple[int, int, float]]] = {}
        self._spans: dict[str, list[tuple[int, int]]] = {}

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Give the start and end of each piece of a word that belongs to a name."""
        if text not in self._spans:
            found = [span for cased in self._casings(text) for span in self._in(cased, text)]
            self._spans[text] = [*found, *self._surnames(text, {start for start, _ in found})]
        return self._spans[text]

    def _casings(self, text: str) -> set[str]:
        """It goes by capitals, so words in all capitals, and lines with none, get a name's."""
        lines = (
            self._with_capitals(line) if line.islower() else _SHOUTED.sub(_each_capital, line)
            for line in text.split("\n")
        )
        # Only capitals on every word find a name that is a common word too, such as Hope.
        everywhere = [_LETTERS.sub(_each_capital, text)] if text.islower() else []
        return {"\n".join(lines), *everywhere}

    def _with_capitals(self, line: str) -> str:
        rare = {word.start() for word in _LETTERS.finditer(line) if not self._is_common(word[0])}
        starts = rare | {start for start, _ in self._surnames(line, rare)}
        starts |= {found.end() for found in re.finditer(r"^\W*|[.!?] |\b(?=i\b)", line)}
        return "".join(_capital(c) if at in starts else c for at, c in enumerate(line))

    def _surnames(self, text: str, named: set[int]) -> Iterator[tuple[int, int]]:
        """In small letters, nothing shows that the word after a name, such as banks, is one too."""
        for name, word in pairwise(_LETTERS.finditer(text)):
            if (
                text[name.end() : word.start()] == " "
                and (name[0] + word[0]).islower()
                and not named.isdisjoint(range(*name.span()))
                and word[0] not in ENGLISH_STOP_WORDS
                and (self._tokenizer.token_to_id(word[0].title()) or not self._is_common(word[0]))
            ):
                yield word.span()

    def _is_common(self, word: str) -> bool:
        return self._tokenizer.token_to_id(word.lower()) is not None

    def _in(self, cased: str, text: str) -> list[tuple[int, int]]:
        passages = [(found.group(), *found.span()) for found in _PASSAGE.finditer(cased)]
        if heading := _HEADING.match(cased):
            # With no sentence around it, a rare name reads as a firm or a place.
            passages.append((f"{heading[1]}, 34, said.", *heading.span(1)))
        self._read(passage for passage, _, _ in passages)
        spans = [
            (at + start, at + end)
            for passage, at, until in passages
            for start, end, _ in self._found[passage]
            if at + end <= until
        ]
        named = {start for start, _ in spans}
        # Two capitals that the writer gave are more often a firm's than a name that was missed.
        doubted = [
            word
            for word in _CAPITALISED.finditer(cased)
            if not (
                word.start() in named or self._is_common(word["first"]) or _opens_a_heading(word)
            )
            and (word[0] == word["first"] or text[slice(*word.span())].islower())
        ]
        return [*spans, *self._by_their_place(cased, doubted)]

    def _by_their_place(self, cased: str, words: list[re.Match[str]]) -> list[tuple[int, int]]:
        """Find the words that could be a name, and stand where a well-known name would be one.

        The model knows the names in the news, and takes Latonia or Kenyatta for a place. Asking
        about the word and its place separately does not depend on how well known a name is.
        """
        self._read(f"{word[0]}{_ONLY_A_PERSON}" for word in words)
        words = [w for w in words if self._chance(f"{w[0]}{_ONLY_A_PERSON}", 0) > _COULD_BE]
        places = []
        for word in words:
            before = cased[max(word.start() - _AROUND, 0) : word.start()].rpartition("\n")[2]
            after = cased[word.end() : word.end() + _AROUND].partition("\n")[0]
            places.append((f"{before}{_WELL_KNOWN}{after}", len(before)))
        self._read(passage for passage, _ in places)
        votes: Counter[str] = Counter()
        for word, place in zip(words, places, strict=True):
            # A tool can stand in such a place too, but is then also in a list of skills.
            votes[word[0]] += 1 if self._chance(*place) > _SURE else -1
        return [word.span() for word in words if votes[word[0]] > 0]

    def _chance(self, passage: str, at: int) -> float:
        return next((chance for start, _, chance in self._found[passage] if start == at), 0.0)

    def _read(self, passages: Iterable[str]) -> None:
        unread = sorted({text for text in passages if text not in self._found}, key=_by_size)
        for batch in batched(unread, _BATCH):
            encoded = [self._tokenizer.encode(passage) for passage in batch]
            output = self._encoder.forward_batch([pieces.ids for pieces in encoded])
            scores = np.array(output.last_hidden_state) @ self._head[0].T + self._head[1]
            chances = softmax(scores, axis=2)[..., self._person].sum(axis=2)
            for passage, pieces, each in zip(batch, encoded, chances, strict=True):
                self._found[passage] = [
                    (start, end, float(chance))
                    for (start, end), chance in zip(pieces.offsets, each, strict=False)
                    if chance > _LIKELY and start < end
                ]


@cache
def load_name_model(
    folder: Path | None, download: bool = False, section: str = "qualification.packet"
) -> NameModel:
    """Open the model in a folder, or the usual one. Only `download` allows a connection."""
    advice = (
        f"With no connection, put {', '.join(_FILES)} from {HUB_MODEL} in a folder, and name it in "
        f"{section}.name_model. If the text holds no names, set {section}.find_names to false. "
        "Nothing was written."
    )
    try:
        source = folder or snapshot_download(
            HUB_MODEL, revision=_REVISION, allow_patterns=_FILES, local_files_only=not download
        )
        return NameModel(Path(source))
    # What a proxy causes has no common base: it differs with the hub's version and its HTTP client.
    except Exception as error:
        reason = getattr(error, "strerror", None) or type(error).__name__
        if folder:
            problem = f"{section}.name_model: {folder} holds no usable model ({reason})."
        elif download:
            problem = f"The model that finds names could not be downloaded ({reason})."
        else:
            raise NoNameModelError(
                "Taking names out of the text needs a model, which is not on this computer yet. "
                "Run this again with --download-model to fetch it once from huggingface.co "
                f"(260 MB). No applicant's text is sent anywhere. {advice}"
            ) from error
        raise AuditError(f"{problem} {advice}") from error


def _by_size(passage: str) -> tuple[int, str]:
    return len(passage), passage


def _each_capital(words: re.Match[str]) -> str:
    def one(word: re.Match[str]) -> str:
        return word[0] if word[0][1:].islower() and word[0][0].isupper() else _capital(word[0])

    return _LETTERS.sub(one, words[0])


def _opens_a_heading(word: re.Match[str]) -> bool:
    """Any word that opens a sentence has a capital, so a verb must show that it is somebody."""
    before = word.string[max(word.start() - 4, 0) : word.start()]
    is_first = re.search(r"(?:^|[\n.:;|•*-])\W*$", before if word.start() < 4 else f"x{before}")
    return bool(is_first) and not _VERB.match(word.string, word.end())


def _capital(word: str) -> str:
    return word.capitalize() if len(word.capitalize()) == len(word) else word


def _describe(config: dict[str, Any], weights: dict[str, np.ndarray]) -> Any:
    def part(name: str) -> tuple[np.ndarray, np.ndarray]:
        return weights[f"distilbert.{name}.weight"], weights[f"distilbert.{name}.bias"]

    encoder = specs.TransformerEncoderSpec(
        config["n_layers"],
        config["n_heads"],
        pre_norm=False,
        activation=specs.Activation.GELU,
        layernorm_embedding=True,
    )
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight, encoder.position_encodings.encodings = (
        weights[f"distilbert.embeddings.{kind}_embeddings.weight"] for kind in ("word", "position")
    )
    norms, linears = {"embeddings.LayerNorm": encoder.layernorm_embedding}, {}
    for number, layer in enumerate(encoder.layer):
        at, attention = f"transformer.layer.{number}", layer.self_attention
        fused = zip(*(part(f"{at}.attention.{letter}_lin") for letter in "qkv"), strict=True)
        attention.linear[0].weight, attention.linear[0].bias = map(np.concatenate, fused)
        linears[f"{at}.attention.out_lin"] = attention.linear[1]
        linears |= {f"{at}.ffn.lin1": layer.ffn.linear_0, f"{at}.ffn.lin2": layer.ffn.linear_1}
        norms[f"{at}.sa_layer_norm"] = attention.layer_norm
        norms[f"{at}.output_layer_norm"] = layer.ffn.layer_norm
    for name, linear in linears.items():
        linear.weight, linear.bias = part(name)
    for name, norm in norms.items():
        norm.gamma, norm.beta = part(name)
    model = specs.TransformerEncoderModelSpec(encoder)
    # It is given numbered pieces, so the vocabulary need only be of the right size.
    model.register_vocabulary(["<unk>", *map(str, range(1, config["vocab_size"]))])
    model.config.layer_norm_epsilon = 1e-12
    model.validate()
    model.optimize(quantization="int8")
    return model
