/* Stands in for SDL's integers, and its structs that go into buffers. */
#pragma once
#include "c_library.h"

typedef int8_t Sint8;
typedef int16_t Sint16;
typedef int32_t Sint32;
typedef int64_t Sint64;
typedef uint8_t Uint8;
typedef uint16_t Uint16;
typedef uint32_t Uint32;
typedef uint64_t Uint64;

typedef struct SDL_Color { Uint8 r, g, b, a; } SDL_Color;
typedef struct SDL_FColor { float r, g, b, a; } SDL_FColor;
typedef struct SDL_FPoint { float x, y; } SDL_FPoint;
typedef struct SDL_FRect { float x, y, w, h; } SDL_FRect;
