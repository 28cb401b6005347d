"""Names for the array types that pass between modules."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Bytes: TypeAlias = NDArray[np.uint8]
Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Mask: TypeAlias = NDArray[np.bool_]
Small: TypeAlias = NDArray[np.int32]
Vectors: TypeAlias = NDArray[np.float32]
Packed: TypeAlias = NDArray[np.uint32]
