/* Stands in for Windows' basic types. */
#pragma once
#include "c_library.h"

#define _WINDOWS_
#define _INC_WINDOWS
#define WINAPI
#define CALLBACK
#define APIENTRY
#define STDMETHODCALLTYPE
#define FORCEINLINE inline
#define CONST const
#define VOID void
#define FALSE 0
#define TRUE 1
#define MAX_PATH 260
#define DECLSPEC_ALIGN(bytes) __declspec(align(bytes))
#define ARRAYSIZE(array) (sizeof(array) / sizeof((array)[0]))
#define _countof(array) (sizeof(array) / sizeof((array)[0]))

/* Enough for the real Direct3D headers to declare their structs. */
#define WINAPI_FAMILY_PARTITION(partitions) 1
#define __RPCNDR_H_VERSION__ 500
#define EXTERN_C extern
#define interface struct
#define MIDL_INTERFACE(id) struct
#define DECLSPEC_UUID(id)
#define DECLSPEC_NOVTABLE
#define DEFINE_ENUM_FLAG_OPERATORS(type)
#define DEFINE_GUID(...)

/* The commonest of the annotations for static analysis. */
#define _In_
#define _In_z_
#define _In_opt_
#define _In_reads_(count)
#define _In_reads_opt_(count)
#define _In_reads_bytes_(count)
#define _Inout_
#define _Out_
#define _Out_opt_
#define _Out_writes_(count)
#define _Out_writes_bytes_(count)
#define _Outptr_
#define _Field_size_(count)
#define _Field_size_full_(count)
#define _Success_(condition)
#define _Use_decl_annotations_
#define _Analysis_assume_(condition)

#ifdef _WIN32
typedef long LONG;
typedef unsigned long ULONG, DWORD;
#else
typedef int LONG;
typedef unsigned int ULONG, DWORD;
#endif
typedef char CHAR;
typedef signed char INT8;
typedef unsigned char BYTE, UCHAR, UINT8, BOOLEAN;
typedef short SHORT, INT16;
typedef unsigned short WORD, USHORT, UINT16;
typedef int INT, INT32, LONG32, BOOL;
typedef unsigned int UINT, UINT32, ULONG32, DWORD32;
typedef long long INT64, LONG64, LONGLONG;
typedef unsigned long long UINT64, ULONG64, ULONGLONG, DWORD64, DWORDLONG;
typedef float FLOAT;
typedef double DOUBLE;
typedef wchar_t WCHAR;
typedef LONG HRESULT;
typedef intptr_t INT_PTR, LONG_PTR, SSIZE_T, LPARAM, LRESULT;
typedef uintptr_t UINT_PTR, ULONG_PTR, DWORD_PTR, SIZE_T, WPARAM;
typedef void *HANDLE, *PVOID, *LPVOID;
typedef const char *LPCSTR;
typedef const WCHAR *LPCWSTR;
typedef char *LPSTR;
typedef WCHAR *LPWSTR;
typedef DWORD COLORREF;
typedef struct HWND__ *HWND;
typedef struct HINSTANCE__ *HINSTANCE;

#ifdef UNICODE
typedef WCHAR __stand_in_character, TBYTE;
#define TEXT(text) L##text
#else
typedef char __stand_in_character;
typedef BYTE TBYTE;
#define TEXT(text) text
#endif
#ifndef _TCHAR_DEFINED
#define _TCHAR_DEFINED
typedef __stand_in_character TCHAR;
#endif
typedef TCHAR *LPTSTR;
typedef const TCHAR *LPCTSTR;

typedef struct _GUID { DWORD Data1; WORD Data2, Data3; BYTE Data4[8]; } GUID;
typedef struct _LUID { DWORD LowPart; LONG HighPart; } LUID;
typedef union _LARGE_INTEGER { struct { DWORD LowPart; LONG HighPart; }; LONGLONG QuadPart; } LARGE_INTEGER;
typedef struct tagPOINT { LONG x, y; } POINT;
typedef struct tagSIZE { LONG cx, cy; } SIZE;
typedef struct tagRECT { LONG left, top, right, bottom; } RECT;

#ifdef __cplusplus
namespace Microsoft { namespace WRL { template <class T> class ComPtr; } }
#endif
