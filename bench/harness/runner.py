"""Times one function of bench/peers/*.py. Exits with 3 if a module that it needs is not installed."""

import json
import resource
import runpy
import sys
import time
from pathlib import Path

file, function, folder, budget = sys.argv[1], sys.argv[2], Path(sys.argv[3]), float(sys.argv[4])


def read(name, entry):
    if not isinstance(entry, dict):
        return entry
    values = np.fromfile(folder / f"{name}.f64")
    return np.ascontiguousarray(values.reshape(entry["columns"], -1).T) if entry["columns"] else values


def resident_kb():
    """Resets the peak to the present size where the system allows it, and returns the peak."""
    try:
        Path("/proc/self/clear_refs").write_text("5")
    except OSError:
        pass
    return peak_kb()


def peak_kb():
    status = Path("/proc/self/status")
    if status.exists():
        return int(status.read_text().split("VmHWM:")[1].split()[0])
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


try:
    import numpy as np

    index = json.loads((folder / "inputs.json").read_text())
    work = runpy.run_path(file)[function](**{name: read(name, entry) for name, entry in index.items()})
except ImportError:
    sys.exit(3)

resident, times = resident_kb(), []
while not times or (sum(times) < budget and len(times) < 200) or (len(times) < 2 and sum(times) < 5 * budget):
    start = time.perf_counter()
    answer = work()
    times.append(1000 * (time.perf_counter() - start))
    if len(times) == 1:
        peak = getattr(work, "peak_mb", (peak_kb() - resident) / 1024)
        np.asarray(answer, dtype=float).T.tofile(folder / "answer.f64")
(folder / "result.json").write_text(json.dumps({"ms": min(times), "peakMb": peak}))
