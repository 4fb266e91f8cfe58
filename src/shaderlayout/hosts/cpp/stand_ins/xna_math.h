// Stands in for XNA Math, the forerunner of DirectXMath, with the types that every version has.
#pragma once
#include "windows_types.h"

#define __STAND_IN_XNA(name, ...) \
    typedef struct _##name { __VA_ARGS__; _##name(); template <class... A> _##name(A...); } name
#define __STAND_IN_XNA_CELLS \
    struct { float _11, _12, _13, _14, _21, _22, _23, _24, _31, _32, _33, _34, _41, _42, _43, _44; }

#ifdef _XM_NO_INTRINSICS_
typedef struct __vector4 { union { float vector4_f32[4]; UINT vector4_u32[4]; }; } XMVECTOR;
#else
typedef float XMVECTOR __attribute__((vector_size(16), aligned(16)));
#endif
typedef USHORT HALF;

__STAND_IN_XNA(XMMATRIX, union { XMVECTOR r[4]; __STAND_IN_XNA_CELLS; float m[4][4]; });
__STAND_IN_XNA(XMFLOAT2, float x, y);
__STAND_IN_XNA(XMFLOAT3, float x, y, z);
__STAND_IN_XNA(XMFLOAT4, float x, y, z, w);
__STAND_IN_XNA(XMFLOAT3X3, union {
    struct { float _11, _12, _13, _21, _22, _23, _31, _32, _33; };
    float m[3][3];
});
__STAND_IN_XNA(XMFLOAT4X3, union {
    struct { float _11, _12, _13, _21, _22, _23, _31, _32, _33, _41, _42, _43; };
    float m[4][3];
});
__STAND_IN_XNA(XMFLOAT4X4, union { __STAND_IN_XNA_CELLS; float m[4][4]; });
typedef const XMVECTOR FXMVECTOR, &CXMVECTOR;
typedef const XMMATRIX &CXMMATRIX;
