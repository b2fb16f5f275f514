# Checked against avr-libc 2.0.0. Later releases add strndup.
format: 1
description: AVR, with avr-libc
when: {arch: avr}
use: [libc, cxx-itanium]
disable: [aligned_alloc]
target: {int: 16, long: 32}
