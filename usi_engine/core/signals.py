"""How one thread ends another's search."""

import cython
from cython.cimports.libc.stdint import uint64_t
from cython.cimports.usi_engine.core.intrinsics import monotonic_seconds, store_shared
from cython.cimports.usi_engine.core.signals import says_stop


class StopSignal:
    """Ends searches from another thread, now or at a deadline."""

    def stop(self) -> None:
        store_shared(cython.address(self.signals.stop), 1)

    def stop_after(self, seconds: float) -> None:
        deadline = (monotonic_seconds() + max(0.0, min(seconds, 1e9))) * 1e6
        store_shared(cython.address(self.signals.deadline), cython.cast(uint64_t, deadline))

    def is_set(self) -> bool:
        return says_stop(cython.address(self.signals))
