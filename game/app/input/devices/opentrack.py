"""Head poses from opentrack's "UDP over network" output, on this computer only."""

import socket
import struct

from ....core.errors import InputError
from ....optics.head import Head

# A pose is left, up and back in centimetres, then yaw right, pitch up and roll left in degrees. The signs are those of
# opentrack's tracker-tobii/tobii.cpp and tracker-steamvr/steamvr.cpp.
_POSE = struct.Struct("<6d")
_MOST = 1000  # of any of them; more is not a head
_MOST_AT_ONCE = 256  # datagrams, so that a flood cannot hold up a frame
_SILENCE_S = 1.0


class HeadTracker:
    def __init__(self, port: int) -> None:
        self.port, self._head, self._silent_s = port, Head(), _SILENCE_S
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self._socket.setblocking(False)
        try:
            self._socket.bind(("127.0.0.1", port))
        except OSError as error:
            self.close()
            fix = "Close the program that has it, or choose another port here and in opentrack."
            raise InputError(f"Head tracking cannot listen on port {port}: {error.strerror}. {fix}") from None

    @property
    def heard(self) -> bool:
        return self._silent_s < _SILENCE_S

    def head(self, elapsed_s: float) -> Head:
        """The latest pose, or straight ahead once the tracker has fallen silent."""
        self._silent_s += elapsed_s
        for _ in range(_MOST_AT_ONCE):
            try:
                datagram = self._socket.recv(_POSE.size + 1)
            except OSError:  # none is left, or Windows found one too long
                break
            if len(datagram) == _POSE.size and all(abs(each) <= _MOST for each in _POSE.unpack(datagram)):
                left_cm, up_cm, back_cm, yaw_deg, pitch_deg, roll_left_deg = _POSE.unpack(datagram)
                self._head = Head(-left_cm / 100, -back_cm / 100, up_cm / 100, yaw_deg, pitch_deg, -roll_left_deg)
                self._silent_s = 0.0
        return self._head if self.heard else Head()

    def close(self) -> None:
        self._socket.close()
