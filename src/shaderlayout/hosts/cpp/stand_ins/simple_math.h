// Stands in for the types of DirectXTK's SimpleMath.
#pragma once
#include "directx_math.h"

namespace DirectX { namespace SimpleMath {
#define __STAND_IN_DERIVED(name, base) struct name : base { using base::base; }
__STAND_IN_DERIVED(Vector2, XMFLOAT2);
__STAND_IN_DERIVED(Vector3, XMFLOAT3);
__STAND_IN_DERIVED(Vector4, XMFLOAT4);
__STAND_IN_DERIVED(Matrix, XMFLOAT4X4);
__STAND_IN_DERIVED(Plane, XMFLOAT4);
__STAND_IN_DERIVED(Quaternion, XMFLOAT4);
__STAND_IN_DERIVED(Color, XMFLOAT4);
struct __STAND_IN_MEMBERS(Rectangle, long x, y, width, height);
struct __STAND_IN_MEMBERS(Ray, Vector3 position, direction);
struct __STAND_IN_MEMBERS(Viewport, float x, y, width, height, minDepth, maxDepth);
} }
