"""The paper's reader: a text names the action whose centroid of sentence embeddings is nearest."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotator.driving.actions import ACTIONS_OF_QUESTION
from annotator.driving.lexicon import word_lists
from annotator.driving.questions import locale
from annotator.driving.reading import Reader
from store.errors import LongtailError
from store.vocabulary import Action, Language

INSTALL_COMMAND = "pip install --constraint constraints.txt --editable '.[embeddings]'"


def load(model: str) -> Reader:
    """`model` is a Hub id or a folder."""
    encoder = _encoder(model)

    def embed(texts: Sequence[str]) -> NDArray[np.float32]:
        return np.asarray(encoder.encode(list(texts), normalize_embeddings=True, show_progress_bar=False))

    @cache
    def centroid(action: Action, language: Language) -> NDArray[np.float32]:
        mean = embed(reference_phrases(action, language)).mean(axis=0)
        return np.asarray(mean / np.linalg.norm(mean))

    def read(texts: Sequence[str], number: int, language: Language) -> list[Action | None]:
        distinct = [text for text in dict.fromkeys(texts) if text.strip()]
        if not distinct:
            return [None] * len(texts)
        actions = ACTIONS_OF_QUESTION[number]
        cosines = embed(distinct) @ np.stack([centroid(action, language) for action in actions]).T
        nearest = {text: actions[index] for text, index in zip(distinct, cosines.argmax(axis=1), strict=True)}
        return [nearest.get(text) for text in texts]

    return read


def reference_phrases(action: Action, language: Language) -> list[str]:
    return [locale(language)["actions"][action], *word_lists("references")[language][action]]


def _encoder(model: str) -> Any:
    try:
        from sentence_transformers import SentenceTransformer  # takes seconds, and is optional
    except ImportError as error:
        raise LongtailError(
            f"Reading with a model needs sentence-transformers; in the checkout, run: {INSTALL_COMMAND}"
        ) from error
    try:
        return SentenceTransformer(model)
    except Exception as error:  # the Hub, transformers and safetensors each raise their own
        cause = str(error).strip().partition("\n")[0].removesuffix(".")
        raise LongtailError(
            f"The model {model} cannot be loaded ({cause}). Name a Hub id or a folder; "
            "for a gated model, accept its licence on the Hub and set HF_TOKEN."
        ) from error
