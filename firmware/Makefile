# `make` builds the firmware, and `make flash` puts it on an Arduino Uno or Nano.

BUILD ?= build
PORT ?= $(wildcard /dev/ttyACM* /dev/ttyUSB* /dev/cu.usbmodem* /dev/cu.usbserial*)
# A Nano with the old bootloader needs BAUD=57600.
BAUD ?= 115200

SOURCES = main.c commands.c motion.c frame.c
AVR_FLAGS = -mmcu=atmega328p -DF_CPU=16000000UL -std=gnu11 -O2 -Wall -Wextra -Werror

$(BUILD)/cell.hex: $(BUILD)/cell.elf
	avr-objcopy -O ihex -j .text -j .data $< $@

$(BUILD)/cell.elf: $(SOURCES) $(wildcard *.h)
	mkdir -p $(BUILD)
	avr-gcc $(AVR_FLAGS) -o $@ $(SOURCES)

flash: $(BUILD)/cell.hex
	$(if $(filter 1,$(words $(PORT))),,$(error Plug in one board, or name it with PORT=. Found: $(or $(PORT),none)))
	avrdude -p atmega328p -c arduino -P $(PORT) -b $(BAUD) -D -U flash:w:$<:i

.PHONY: flash
