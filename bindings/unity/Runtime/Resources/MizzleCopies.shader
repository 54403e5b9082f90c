// Carries pixels between a camera's images and the package's. Copier.Pass lists the passes in this order.
Shader "Hidden/Mizzle/Copies"
{
    SubShader
    {
        Cull Off
        Blend Off

        Pass
        {
            Name "ColorIn"
            ZTest Always
            ZWrite Off
            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex Cover
            #pragma fragment ColorIn
            #pragma multi_compile_local_fragment _ MIZZLE_SLICES
            #include "MizzleCopies.hlsl"
            ENDHLSL
        }

        Pass
        {
            Name "DepthIn"
            ZTest LEqual
            ZWrite On
            ColorMask 0
            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex Cover
            #pragma fragment DepthIn
            #pragma multi_compile_local_fragment _ MIZZLE_SLICES
            #include "MizzleCopies.hlsl"
            ENDHLSL
        }

        Pass
        {
            Name "ColorOut"
            ZTest Always
            ZWrite Off
            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex Cover
            #pragma fragment ColorOut
            #include "MizzleCopies.hlsl"
            ENDHLSL
        }

        Pass
        {
            Name "DepthOut"
            ZTest LEqual
            ZWrite On
            ColorMask 0
            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex Cover
            #pragma fragment DepthOut
            #pragma multi_compile_local_fragment _ MIZZLE_SLICES
            #include "MizzleCopies.hlsl"
            ENDHLSL
        }

        Pass
        {
            Name "ImpostorsOut"
            ZTest LEqual
            ZWrite On
            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex Cover
            #pragma fragment ImpostorsOut
            #include "MizzleCopies.hlsl"
            ENDHLSL
        }

        Pass
        {
            Name "CubeIn"
            ZTest Always
            ZWrite Off
            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex Cover
            #pragma fragment CubeIn
            #include "MizzleCopies.hlsl"
            ENDHLSL
        }

        Pass
        {
            Name "MotionDepth"
            ZTest Always
            ZWrite Off
            ColorMask B
            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex Cover
            #pragma fragment MotionDepth
            #include "MizzleCopies.hlsl"
            ENDHLSL
        }

        Pass
        {
            Name "MotionOut"
            ZTest Always
            ZWrite Off
            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex Cover
            #pragma fragment MotionOut
            #pragma multi_compile_local_fragment _ MIZZLE_SLICES
            #include "MizzleCopies.hlsl"
            ENDHLSL
        }
    }
}
