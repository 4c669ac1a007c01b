"""The set-up checks behind `doctor`. A folder named doctor would hide `tutor.doctor()`."""
