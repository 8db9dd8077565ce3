"""The details in which published results differ, as data over one implementation."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Convention:
    ddof: int = 1
    """Variances divide by n minus this."""
    first_entry_signs: bool = False
    """Whether an eigenvector is oriented by its first entry, rather than by its sum."""
    weighs_by_unrotated_shares: bool = False
    """Whether `abs` and `squared` weigh rotated column k by η_k, rather than by its variance."""
    factor_by_unrotated_shares: bool = False
    composite_over_all_components: bool = False
    rotates_eigenvectors_as_in_r: bool = False
    centres_unscaled: bool = True
    omits_unsigned: bool = False
    """Whether a component whose two signs are equally right adds nothing to a score."""


CONVENTIONS = {
    "standard": Convention(omits_unsigned=True),
    "textbook": Convention(weighs_by_unrotated_shares=True, composite_over_all_components=True),
    "mathmodels": Convention(
        weighs_by_unrotated_shares=True,
        factor_by_unrotated_shares=True,
        rotates_eigenvectors_as_in_r=True,
        centres_unscaled=False,
    ),
    "princomp": Convention(ddof=0, first_entry_signs=True),
}
