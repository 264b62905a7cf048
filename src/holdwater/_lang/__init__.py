"""Everything that is English or Vietnamese. A language is one TOML file in this folder."""

from holdwater._lang.detection import CODES, OTHER, detect
from holdwater._lang.language import Language, load
from holdwater._lang.spelling import fold, unaccented

__all__ = ["CODES", "OTHER", "Language", "detect", "fold", "load", "unaccented"]
