/* The firmware's parser and logic, built for this machine with sanitizers.
 *
 * It takes standard input as the serial line, with some ticks after each byte, and prints in hex the body of each
 * frame that it accepts, and that body's frame again. It aborts if the motors are ever told something unsafe.
 */
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

#include "commands.h"
#include "frame.h"

static void print_hex(const uint8_t *bytes, int length, char end)
{
    while (length--)
        printf("%02x", *bytes++);
    putchar(end);
}

static void check(const Motion *before, const Motion *after)
{
    assert(after->limited || !(after->awake || after->coils));
    assert(after->powered || !after->awake);
    for (int index = 0; index < JOINTS; index++) {
        const Joint *joint = &after->joints[index];
        if (after->awake & 1 << index)
            assert(joint->pulse_us >= MIN_PULSE_US && joint->pulse_us <= MAX_PULSE_US);
        if (after->awake & before->awake & 1 << index)
            assert(abs(joint->pulse_us - before->joints[index].pulse_us) <= MAX_US_PER_PERIOD);
        if (after->moving)
            assert(joint->to_us >= joint->low_us && joint->to_us <= joint->high_us);
    }
}

int main(void)
{
    static Deframer deframer;
    static Controller controller;
    long ticks = 0, moving_ticks = 0;
    for (int byte; (byte = getchar()) != EOF;) {
        Motion before = controller.motion;
        uint8_t length = frame_feed(&deframer, byte), reply[REPLY_BYTES], wire[FRAME_MAX_WIRE];
        if (length) {
            print_hex(deframer.bytes, length, ' ');
            print_hex(wire, frame_encode(deframer.bytes, length, wire), '\n');
            command_obey(&controller, deframer.bytes, length, reply);
            check(&before, &controller.motion);
        }
        for (int tick = 0; tick < 20; tick++) {
            before = controller.motion;
            motion_tick(&controller.motion, ++ticks % 100000 > 100);
            check(&before, &controller.motion);
            moving_ticks += controller.motion.moving;
        }
    }
    fprintf(stderr, "%ld\n", moving_ticks);
    return 0;
}
