"""The microphone and the loudspeaker, through PyAudio."""
