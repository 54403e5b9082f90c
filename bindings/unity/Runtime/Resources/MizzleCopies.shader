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
    }
}
