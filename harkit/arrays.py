"""Names for the arrays that pass between stages."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Frame: TypeAlias = NDArray[np.uint8]  # (height, width, 3) RGB
Frames: TypeAlias = NDArray[np.uint8]  # (time, height, width, 3) RGB
Mask: TypeAlias = NDArray[np.bool_]  # (height, width)
Masks: TypeAlias = NDArray[np.bool_]  # (time, height, width)
Track: TypeAlias = NDArray[Any]  # (time, 2) as x, y in pixels; NaN where nobody is seen
Boxes: TypeAlias = NDArray[Any]  # (time, 4) as left, top, width, height; NaN likewise
Rows: TypeAlias = NDArray[Any]  # (rows, features)
