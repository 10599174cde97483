#include "frame.h"

enum { FLAG = 0x7E, ESCAPE = 0x7D, FLIP = 0x20 };

/* CRC-16/CCITT-FALSE. Over a body and its own CRC, high byte first, it comes to zero. */
static uint16_t crc16(const uint8_t *bytes, uint8_t length)
{
    uint16_t crc = 0xFFFF;
    while (length--) {
        crc ^= (uint16_t)*bytes++ << 8;
        for (uint8_t bit = 0; bit < 8; bit++)
            crc = crc & 0x8000 ? (crc << 1) ^ 0x1021 : crc << 1;
    }
    return crc;
}

uint8_t frame_feed(Deframer *deframer, uint8_t byte)
{
    if (byte == FLAG) {
        uint8_t length = deframer->length;
        bool whole = length > FRAME_CRC_BYTES && !deframer->escaped && !deframer->too_long;
        deframer->length = 0;
        deframer->escaped = deframer->too_long = false;
        return whole && crc16(deframer->bytes, length) == 0 ? length - FRAME_CRC_BYTES : 0;
    }
    if (byte == ESCAPE && !deframer->escaped) {
        deframer->escaped = true;
        return 0;
    }
    if (deframer->length == sizeof deframer->bytes)
        deframer->too_long = true;
    else
        deframer->bytes[deframer->length++] = deframer->escaped ? byte ^ FLIP : byte;
    deframer->escaped = false;
    return 0;
}

static uint8_t *put_escaped(uint8_t *wire, uint8_t byte)
{
    if (byte == FLAG || byte == ESCAPE) {
        *wire++ = ESCAPE;
        byte ^= FLIP;
    }
    *wire++ = byte;
    return wire;
}

uint8_t frame_encode(const uint8_t *body, uint8_t length, uint8_t *wire)
{
    uint16_t crc = crc16(body, length);
    uint8_t *end = wire;
    *end++ = FLAG;
    while (length--)
        end = put_escaped(end, *body++);
    end = put_escaped(end, crc >> 8);
    end = put_escaped(end, crc & 0xFF);
    *end++ = FLAG;
    return end - wire;
}
