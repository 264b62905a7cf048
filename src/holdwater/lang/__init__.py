"""Everything that is English or Vietnamese. A language is one TOML file in this folder."""

from holdwater.lang.detection import CODES, OTHER, detect
from holdwater.lang.language import Language, load
from holdwater.lang.spelling import fold, unaccented

__all__ = ["CODES", "OTHER", "Language", "detect", "fold", "load", "unaccented"]
