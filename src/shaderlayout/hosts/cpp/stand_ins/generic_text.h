/* Stands in for Windows' tchar.h. */
#pragma once
#include "c_library.h"

#ifdef _UNICODE
typedef wchar_t _TCHAR;
#define _T(text) L##text
#else
typedef char _TCHAR;
#define _T(text) text
#endif

#ifndef _TCHAR_DEFINED
#define _TCHAR_DEFINED
typedef _TCHAR TCHAR;
#endif
