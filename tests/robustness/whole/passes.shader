Shader "Passes" {
    SubShader {
        Pass {
            HLSLPROGRAM
            #pragma vertex first
            CBUFFER_START(UnityPerMaterial)
                float4 tint;
                float2 scroll;
            CBUFFER_END

            struct Point { float3 position; float size; };
            StructuredBuffer<Point> points;

            float4 first(uint id : SV_VertexID) : SV_POSITION {
                return float4(points[id].position, 1);
            }
            ENDHLSL
        }
        Pass {
            HLSLPROGRAM
            cbuffer Outline { float width; float3 color; };
            cbuffer Fade { float start; float2 range; };
            ENDHLSL
        }
    }
}
