"""Does the context back this sentence? Exact rules for what is exact, a fitted scorer for the rest."""

from holdwater._support.check import SourceCheck, check_sources
from holdwater._support.citations import check_citations

__all__ = ["SourceCheck", "check_citations", "check_sources"]
