import numpy as np
from picard import picard


def picard_ica(x, **_):
    """Gives the unmixing matrix with a column for each source."""
    channels = np.ascontiguousarray(x.T)

    def work():
        whitening, unmixing, _ = picard(channels, random_state=0)
        return (unmixing @ whitening).ravel()

    return work
