"""Distance-mean histograms of gradients and a random forest: a rival of lhog's in lesson 04.

This is our interpretation of the sentence that Raju et al. (2021) give to Tripathi et al. (2017).
"""

from typing import Annotated, Any, Literal

import numpy as np
from scipy.ndimage import uniform_filter1d

from harkit.arrays import Array, Rows
from harkit.clips.clip import Clip
from harkit.methods.lhog import by_view
from harkit.methods.method import Method
from harkit.methods.paper import Paper
from harkit.methods.settings import Control
from harkit.methods.views import Blocks, Step, as_panels, as_rows, look
from harkit.vision.blocks import block_means, resized, unit_length
from harkit.vision.gradients import gradient, orientation_histograms

Subject = Annotated[Literal["frame", "person"], Control("Look at")]
SIZE = (48, 48)


def evenly_lit(pictures: Array, blocks: int) -> Array:
    """Divide each pixel by the mean brightness of the blocks round it."""
    pictures = resized(pictures, SIZE)
    return pictures / (resized(block_means(pictures, blocks), SIZE) + 1)


def describe(clip: Clip, subject: Subject = "person", blocks: Blocks = 4, step: Step = 5) -> Rows:
    """The mean histogram of five neighbouring pictures, and each bin's distance from that mean."""
    view = look(clip, subject, step, SIZE[0])
    slope = gradient(evenly_lit(view.pictures, blocks))
    histograms = unit_length(orientation_histograms(slope, blocks))
    mean = uniform_filter1d(histograms, 5, axis=0)
    return as_rows(np.hstack([mean, abs(histograms - mean)]), view, span=1)


def stages(
    clip: Clip, subject: Subject = "person", blocks: Blocks = 4, step: Step = 5
) -> dict[str, Any]:
    view = look(clip, subject, step, SIZE[0])
    lit = evenly_lit(view.pictures, blocks)
    return as_panels({"evenly lit": lit, "gradient": gradient(lit).magnitude}, view, clip, step)


PAPER = Paper(
    citation="After Tripathi et al. (2017), as a rival in Raju, Sharma and Devender (2021)",
    method=Method(describe, "forest", stages=stages, rows_per_tree=10000),
    experiments=by_view(65.77, 51.10, "Whole frames", preset="improved", subject="frame"),
)
