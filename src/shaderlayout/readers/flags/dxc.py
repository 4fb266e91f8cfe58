"""The flags of DXC."""

from shaderlayout.readers.flags import JOINED, SWITCH, VALUE, FlagSpec, refused, spelled

_SWITCHES = """
    -spirv -fvk-use-gl-layout -fvk-use-dx-layout -fvk-use-scalar-layout -enable-16bit-types
    -Zpr -Zpc -fvk-auto-shift-bindings -fspv-flatten-resource-arrays -flegacy-resource-reservation
    -flegacy-macro-expansion -pack-optimized -pack_optimized -Gec
    -fspv-use-legacy-buffer-matrix-order
"""
_WITHOUT_EFFECT = """
    -O0 -O1 -O2 -O3 -Od -Zi -Zs -Zsb -Zss -Vd -Vi -WX -Cc -Lx -Ni -No -M -MD -H
    -Ges -Gfa -Gfp -Gis -nologo -no-warnings -fcgl -ignore-line-directives
    -Qembed_debug -Qkeep_reflect_in_dxil -Qpdb_in_private -Qsource_in_debug_module -Qstrip_debug
    -Qstrip_priv -Qstrip_reflect -Qstrip_reflect_from_dxil -Qstrip_rootsignature -Qunused-arguments
    -all-resources-bound -all_resources_bound -res-may-alias -res_may_alias -export-shaders-only
    -pack-prefix-stable -pack_prefix_stable -no-legacy-cbuf-layout -not_use_legacy_cbuf_load
    -enable-payload-qualifiers -disable-payload-qualifiers -enable-lifetime-markers
    -disable-lifetime-markers -force-zero-store-lifetimes -preserve-intermediate-values
    -fdiagnostics-show-option -fno-diagnostics-show-option -fdisable-loc-tracking -ftime-report
    -fnew-inlining-behavior -ffinite-math-only -fno-finite-math-only -verbose
    -fspv-reflect -fspv-print-all -fspv-reduce-load-size -fspv-fix-func-call-arguments
    -fspv-preserve-bindings -fspv-preserve-interface -fspv-enable-maximal-reconvergence
    -fspv-use-vulkan-memory-model
    -fspv-use-unknown-image-format -fvk-invert-y -fvk-use-dx-position-w
    -fvk-support-nonzero-base-instance -fvk-support-nonzero-base-vertex
    -fvk-allow-rwstructuredbuffer-arrays -fspv-use-emulated-heap -Gpp -Odump -ast-dump
    -enable_unbounded_descriptor_tables -enable-templates -enable-operator-overloading
    -enable-bitfields -enable-short-circuit -strict-udt-casting -disable-exception-handling
    -ignore-opt-semdefs -print-after-all -print-before-all --all-warnings
    -fassociative-math -fno-associative-math -fno-reciprocal-math -fsigned-zeros
    -funsafe-math-optimizations -fno-unsafe-math-optimizations
    -fhonor-nans -fno-honor-nans -fhonor-infinities -fno-honor-infinities
    -fspv-use-descriptor-heap -metal -v -Po -skip-serialization -recompile -dumpbin -link
    -extractrootsignature
"""
_WITHOUT_EFFECT_WITH_VALUE = """
    -encoding -exports -default-linkage -validator-version -select-validator
    -opt-enable -opt-disable -memdep-block-scan-limit -precise-output -fspv-max-id
    -external -external-fn -ignore-semdef -override-semdef -print-after -print-before
"""
_WITHOUT_EFFECT_JOINED = """
    -Fo -Fc -Fd -Fe -Fh -Fi -Fre -Frs -Fsh -Vn -W -Oconfig -ferror-limit -fdiagnostics-format
    -fspv-debug -fspv-extension -Fx -ftime-trace-granularity -fdiagnostics-show-category
    -flimited-precision -fconstexpr-depth -fconstexpr-steps -fconstexpr-backtrace-limit
    -MF -denorm -force-rootsig-ver -force_rootsig_ver -setrootsignature -verifyrootsignature
    -setprivate -getprivate
"""
_JOINED = "-T -E -HV -fvk-stage-io-order -fspv-target-env -fspv-entrypoint-name"
_PAIRS = """
    -fvk-b-shift -fvk-t-shift -fvk-s-shift -fvk-u-shift -fvk-bind-globals -opt-select
    -fvk-bind-resource-heap -fvk-bind-sampler-heap -fvk-bind-counter-heap
"""

FLAGS: dict[str, FlagSpec] = {
    **dict.fromkeys((_SWITCHES + _WITHOUT_EFFECT).split(), SWITCH),
    **dict.fromkeys(["-auto-binding-space", "-rootsig-define"], VALUE),
    **dict.fromkeys(_WITHOUT_EFFECT_WITH_VALUE.split(), VALUE),
    **dict.fromkeys((_JOINED + _WITHOUT_EFFECT_JOINED).split(), JOINED),
    **dict.fromkeys(_PAIRS.split(), FlagSpec(2)),
    **dict.fromkeys(("-ftime-trace", "-fdiagnostics-color", "-verify"), FlagSpec(joined="=.+")),
    **spelled("-fvk-bind-register -vkbr", FlagSpec(4)),
    **refused("-import-binding-table -binding-table-define", "takes registers from a table", ".*"),
    **refused("-fhlsl-unused-resource-bindings", "changes the registers that DXC assigns"),
}
