/* The host's commands and our replies, as docs/firmware.md lists them. */
#ifndef COMMANDS_H
#define COMMANDS_H

#include "motion.h"

#define REPLY_BYTES 17

typedef struct {
    Motion motion;
    bool heard; /* `sequence` and `result` are those of a real command */
    uint8_t sequence, result;
} Controller;

/* Obey a frame's body, of one byte or more, and write REPLY_BYTES to `reply`. */
void command_obey(Controller *controller, const uint8_t *body, uint8_t length, uint8_t *reply);

#endif
