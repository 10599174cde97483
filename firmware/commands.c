#include "commands.h"

#define PROTOCOL_VERSION 1

enum { STATUS, LIMITS, WAKE, MOVE, TURN, STOP_ARM, STOP_TABLE, RELAX, COMMAND_COUNT };
enum { DONE, MALFORMED, OUT_OF_RANGE, NO_LIMITS, NO_POWER, ASLEEP };

static const uint8_t ARGUMENT_BYTES[COMMAND_COUNT] = {[LIMITS] = 16, [WAKE] = 3, [MOVE] = 10, [TURN] = 6};

static uint16_t get16(const uint8_t *bytes) { return bytes[0] | (uint16_t)bytes[1] << 8; }

static uint8_t *put16(uint8_t *bytes, uint16_t value)
{
    *bytes++ = value & 0xFF;
    *bytes++ = value >> 8;
    return bytes;
}

static bool allows(const Joint *joint, uint16_t pulse_us)
{
    return joint->low_us <= pulse_us && pulse_us <= joint->high_us;
}

static uint8_t set_limits(Motion *motion, const uint8_t *arguments)
{
    for (uint8_t index = 0; index < JOINTS; index++) {
        uint16_t low_us = get16(arguments + 4 * index), high_us = get16(arguments + 4 * index + 2);
        if (low_us < MIN_PULSE_US || low_us > high_us || high_us > MAX_PULSE_US)
            return OUT_OF_RANGE;
    }
    for (uint8_t index = 0; index < JOINTS; index++) {
        motion->joints[index].low_us = get16(arguments + 4 * index);
        motion->joints[index].high_us = get16(arguments + 4 * index + 2);
    }
    motion->moving = false; /* its goal may now be out of bounds */
    motion->limited = true;
    return DONE;
}

static uint8_t wake(Motion *motion, uint8_t index, uint16_t pulse_us)
{
    if (index >= JOINTS || !allows(&motion->joints[index], pulse_us))
        return OUT_OF_RANGE;
    if (!(motion->awake & 1 << index)) /* or this would be a way round the ramp */
        motion->joints[index].pulse_us = pulse_us;
    motion->awake |= 1 << index;
    return DONE;
}

static uint8_t move(Motion *motion, const uint8_t *arguments)
{
    uint16_t to_us[JOINTS];
    if (motion->awake != ALL_AWAKE)
        return ASLEEP;
    for (uint8_t index = 0; index < JOINTS; index++) {
        to_us[index] = get16(arguments + 2 * index);
        if (!allows(&motion->joints[index], to_us[index]))
            return OUT_OF_RANGE;
    }
    motion_move(motion, to_us, get16(arguments + 2 * JOINTS));
    return DONE;
}

static uint8_t turn(Motion *motion, const uint8_t *arguments)
{
    uint16_t steps_per_s = get16(arguments + 4);
    if (steps_per_s == 0 || steps_per_s > MAX_STEPS_PER_S)
        return OUT_OF_RANGE;
    motion_turn(motion, (int32_t)(get16(arguments) | (uint32_t)get16(arguments + 2) << 16), steps_per_s);
    return DONE;
}

static uint8_t obey(Motion *motion, uint8_t command, const uint8_t *arguments, uint8_t length)
{
    if (command >= COMMAND_COUNT || length != ARGUMENT_BYTES[command])
        return MALFORMED;
    if (command == WAKE || command == MOVE || command == TURN) {
        if (!motion->limited)
            return NO_LIMITS;
        if (!motion->powered)
            return NO_POWER;
    }
    switch (command) {
    case LIMITS: return set_limits(motion, arguments);
    case WAKE: return wake(motion, arguments[0], get16(arguments + 1));
    case MOVE: return move(motion, arguments);
    case TURN: return turn(motion, arguments);
    case STOP_ARM: motion->moving = false; break;
    case STOP_TABLE: motion->turning = false; break;
    case RELAX: motion_relax(motion); break;
    }
    return DONE;
}

void command_obey(Controller *controller, const uint8_t *body, uint8_t length, uint8_t *reply)
{
    Motion *motion = &controller->motion;
    motion->silent_ticks = 0;
    /* The host repeats a command whose reply was lost. It is answered again, but obeyed once. */
    if (!controller->heard || body[0] != controller->sequence)
        controller->result = length < 2 ? MALFORMED : obey(motion, body[1], body + 2, length - 2);
    controller->heard = true;
    controller->sequence = body[0];

    *reply++ = controller->sequence;
    *reply++ = PROTOCOL_VERSION;
    *reply++ = controller->result;
    *reply++ = motion->limited | motion->powered << 1 | motion->moving << 2 | motion->turning << 3;
    *reply++ = motion->awake;
    for (uint8_t index = 0; index < JOINTS; index++)
        reply = put16(reply, motion->joints[index].pulse_us);
    put16(put16(reply, (uint32_t)motion->steps_left & 0xFFFF), (uint32_t)motion->steps_left >> 16);
}
