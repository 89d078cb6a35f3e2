"""This module receives head poses from opentrack's "UDP over network" output, on this computer only."""

import socket
import struct

from ...core.errors import InputError
from ...optics.camera import HeadPose

# A pose is left, up and back in centimetres, then yaw right, pitch up and roll left in degrees. The signs are those of
# opentrack's tracker-tobii/tobii.cpp and tracker-steamvr/steamvr.cpp.
_POSE = struct.Struct("<6d")
_MAX_POSE_VALUE = 1000  # A datagram with a larger number, in centimetres or degrees, is not a head pose.
_MAX_DATAGRAMS_PER_FRAME = 256  # This limit stops a flood of datagrams from holding up a frame.
_TIMEOUT_S = 1.0


class HeadTracker:
    """Listens on a local UDP port, and keeps the latest valid head pose."""

    def __init__(self, port: int) -> None:
        self._head = HeadPose()
        self._silent_s = _TIMEOUT_S
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self._socket.setblocking(False)
        try:
            self._socket.bind(("127.0.0.1", port))
        except OSError as error:
            self.close()
            fix = "Close the program that has it, or choose another port here and in opentrack."
            raise InputError(f"Head tracking cannot listen on port {port}: {error.strerror}. {fix}") from None

    @property
    def is_receiving(self) -> bool:
        """Return True if a pose has arrived within the last second."""
        return self._silent_s < _TIMEOUT_S

    def head(self, elapsed_s: float) -> HeadPose:
        """Read the waiting datagrams and return the latest pose, or straight ahead after a second with none."""
        self._silent_s += elapsed_s
        for _ in range(_MAX_DATAGRAMS_PER_FRAME):
            try:
                datagram = self._socket.recv(_POSE.size + 1)
            except OSError:  # No datagram is left, or Windows has rejected a datagram as too long.
                break
            if len(datagram) == _POSE.size and all(abs(each) <= _MAX_POSE_VALUE for each in _POSE.unpack(datagram)):
                left_cm, up_cm, back_cm, yaw_deg, pitch_deg, roll_left_deg = _POSE.unpack(datagram)
                self._head = HeadPose(-left_cm / 100, -back_cm / 100, up_cm / 100, yaw_deg, pitch_deg, -roll_left_deg)
                self._silent_s = 0.0
        return self._head if self.is_receiving else HeadPose()

    def close(self) -> None:
        self._socket.close()
