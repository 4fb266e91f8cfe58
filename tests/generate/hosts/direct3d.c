// Prints a root signature in HLSL's notation, for DXC to hold against a shader. It is C and C++.

#include <stdio.h>

static void print(D3D12_ROOT_SIGNATURE_DESC signature) {
    const char* visibilities[] = {"ALL", "VERTEX", "HULL", "DOMAIN", "GEOMETRY", "PIXEL"};
    const char* ranges[] = {"SRV(t", "UAV(u", "CBV(b", "Sampler(s"};
    const char* descriptors[] = {"", "", "CBV(b", "SRV(t", "UAV(u"};
    printf("RootFlags(%s)", signature.Flags ? "ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT" : "0");
    for (UINT i = 0; i < signature.NumParameters; i++) {
        D3D12_ROOT_PARAMETER p = signature.pParameters[i];
        if (p.ParameterType == D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS) {
            printf(", RootConstants(b%u, space=%u, num32BitConstants=%u, ", p.Constants.ShaderRegister, p.Constants.RegisterSpace, p.Constants.Num32BitValues);
        } else if (p.ParameterType != D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE) {
            printf(", %s%u, space=%u, ", descriptors[p.ParameterType], p.Descriptor.ShaderRegister, p.Descriptor.RegisterSpace);
        } else {
            printf(", DescriptorTable(");
            for (UINT j = 0; j < p.DescriptorTable.NumDescriptorRanges; j++) {
                D3D12_DESCRIPTOR_RANGE r = p.DescriptorTable.pDescriptorRanges[j];
                printf("%s%u, space=%u, offset=%u, ", ranges[r.RangeType], r.BaseShaderRegister, r.RegisterSpace, r.OffsetInDescriptorsFromTableStart);
                if (r.NumDescriptors == UINT32_MAX) printf("numDescriptors=unbounded), ");
                else printf("numDescriptors=%u), ", r.NumDescriptors);
            }
        }
        printf("visibility=SHADER_VISIBILITY_%s)", visibilities[p.ShaderVisibility]);
    }
    puts("");
}
