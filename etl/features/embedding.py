"""A sentence-transformer's vector for the whole lyric, computed by ONNX Runtime."""

import functools
import os
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import xxhash

from etl.annotate.lyric import Lyric
from etl.annotate.spelling import respelled
from etl.family import Family, Findings, Unavailable
from lyricsdb.errors import UserError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

SETTING = "VERSEBASE_EMBEDDING_MODEL"
_DEFAULT = "Xenova/all-MiniLM-L6-v2"
_EXTRA = ("huggingface_hub", "onnxruntime", "tokenizers")
# In order of preference: 8-bit weights give nearly the same vector for less work.
_WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx")
# The length that sentence-transformers are usually trained on.
_WINDOW_TOKENS = 128


class ModelFiles(NamedTuple):
    tokenizer: Path
    weights: Path


def _from_hub(model: str, names: Sequence[str]) -> Path | None:
    """A cached file is used as it is, so that an update of the hub changes no stored vector."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from huggingface_hub.errors import RemoteEntryNotFoundError

    for name in names:
        if isinstance(cached := try_to_load_from_cache(model, name), str):
            return Path(cached)
    for name in names:
        try:
            return Path(hf_hub_download(model, name))
        except RemoteEntryNotFoundError:
            continue
    return None


def _find(model: str, names: Sequence[str]) -> Path:
    folder = Path(model).expanduser()
    if folder.is_dir():
        found = next((folder / name for name in names if (folder / name).is_file()), None)
    else:
        try:
            found = _from_hub(model, names)
        except Exception as error:  # the hub's own, or those of the HTTP library under it
            raise Unavailable(
                f"{model} is not a folder, and the Hugging Face Hub did not supply it "
                f"({type(error).__name__}). Check the network or {SETTING}."
            ) from error
    if found is None:
        raise Unavailable(f"{model} has no {' or '.join(names)}. Set {SETTING} to an ONNX model.")
    return found


def chosen_model() -> str:
    return os.environ.get(SETTING) or _DEFAULT


@functools.cache
def _files(model: str) -> ModelFiles:
    if model.lower() == "off":
        raise Unavailable(f"{SETTING} is off.")
    if not all(map(find_spec, _EXTRA)):
        raise Unavailable("it needs an extra. Run `pip install '.[embeddings]'` in the checkout.")
    return ModelFiles(_find(model, ["tokenizer.json"]), _find(model, _WEIGHTS))


class _ChosenModel:
    def version(self) -> str:
        """Follows from the files' content, wherever they came from."""
        files = _files(chosen_model())
        return "-".join(xxhash.xxh3_64_hexdigest(path.read_bytes()) for path in files)


class Encoder:
    def __init__(self, files: ModelFiles) -> None:
        import onnxruntime
        import tokenizers

        tokenizers.set_max_threads(1)
        specification = tokenizers.Tokenizer.from_file(str(files.tokenizer))
        specification.padding = specification.truncation = None
        self._tokenizer = specification.compile()
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            files.weights, options, providers=["CPUExecutionProvider"]
        )
        self._input_names = [entry.name for entry in self._session.get_inputs()]
        self._opening, self._closing = self._tokenizer.encode("").ids

    def _token_sum(self, window: Sequence[int]) -> NDArray[np.float32]:
        import numpy as np

        ids = np.array([[self._opening, *window, self._closing]], dtype=np.int64)
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        states = self._session.run(None, {name: inputs[name] for name in self._input_names})[0]
        total: NDArray[np.float32] = states[0].sum(axis=0)
        return total

    def encode(self, text: str) -> list[float] | None:
        """The mean of all tokens' vectors, at unit length. No part of a long text is cut off."""
        import numpy as np

        ids = self._tokenizer.encode(text, add_special_tokens=False).ids
        if not ids:
            return None
        # Windows run one at a time: 8-bit scales are set for each run, so company would show.
        windows = np.array_split(ids, -(-len(ids) // (_WINDOW_TOKENS - 2)))
        total = np.sum([self._token_sum(window.tolist()) for window in windows], axis=0)
        vector: list[float] = (total / np.linalg.norm(total)).tolist()
        return vector


@functools.cache
def load_encoder(model: str) -> Encoder:
    files = _files(model)
    try:
        return Encoder(files)
    except Exception as error:  # ONNX Runtime's errors share no narrower class
        reason = str(error).partition("\n")[0]
        raise UserError(
            f"The embedding model {model} does not load: {reason}\n"
            f"Set {SETTING} to a sentence-transformer in ONNX form, or to off."
        ) from error


def compute(lyric: Lyric) -> Findings:
    # A line is read once, however often it is sung: repeats would add cost and no meaning.
    lines = (" ".join(map(respelled, line.text.split())) for line in lyric.line_counts)
    return Findings(vector=load_encoder(chosen_model()).encode("\n".join(lines)))


FAMILY = Family(
    name="embedding",
    description="A sentence-transformer vector of all distinct lines, at unit length.",
    features=(),
    compute=compute,
    version=1,
    requires=[_ChosenModel()],
    has_vector=True,
)
