/* Frames on the serial line. device/cell/body/motors/framing.py is this file's twin. */
#ifndef FRAME_H
#define FRAME_H

#include <stdbool.h>
#include <stdint.h>

#define FRAME_MAX_BODY 24
#define FRAME_CRC_BYTES 2
#define FRAME_MAX_WIRE (2 * (FRAME_MAX_BODY + FRAME_CRC_BYTES) + 2)

typedef struct {
    uint8_t bytes[FRAME_MAX_BODY + FRAME_CRC_BYTES];
    uint8_t length;
    bool escaped;
    bool too_long;
} Deframer;

/* Take one byte. If it ends a sound frame, return the length of the body, which is in `bytes`; else 0. */
uint8_t frame_feed(Deframer *deframer, uint8_t byte);

/* Write a body's frame to `wire`, which has room for FRAME_MAX_WIRE bytes, and return its length. */
uint8_t frame_encode(const uint8_t *body, uint8_t length, uint8_t *wire);

#endif
