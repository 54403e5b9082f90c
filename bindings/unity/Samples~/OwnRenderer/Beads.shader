// Exact ellipsoids with a bright rim. It uses only the camera's matrices, so it serves both pipelines.
Shader "Mizzle/Samples/Beads"
{
    SubShader
    {
        Pass
        {
            Cull Off
            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex Expand
            #pragma fragment Shade
            #include "UnityCG.cginc"
            #include "Packages/com.mizzle.particles/ShaderLibrary/Mizzle.hlsl"

            struct Varyings
            {
                float4 position : SV_Position;
                float2 screen : TEXCOORD0;
                nointerpolation float3 centre : TEXCOORD1;
                nointerpolation float4 t0 : TEXCOORD2;
                nointerpolation float4 t1 : TEXCOORD3;
                nointerpolation float4 t2 : TEXCOORD4;
                nointerpolation float4 color : TEXCOORD5;
            };

            Varyings Expand(MizzleVertex input)
            {
                MizzleEllipsoid ellipsoid = mizzle_ellipsoid(input.sphere.xyz, input.t0, input.t1, input.t2);
                Varyings result;
                result.position = mizzle_ellipsoid_corner(mizzle_unity_camera(), ellipsoid, input.corner.xy);
                result.screen = result.position.xy;
                result.centre = input.sphere.xyz;
                result.t0 = input.t0;
                result.t1 = input.t1;
                result.t2 = input.t2;
                result.color = input.color;
                return result;
            }

            float4 Shade(Varyings input, out float depth : SV_Depth) : SV_Target
            {
                MizzleEllipsoid ellipsoid = mizzle_ellipsoid(input.centre, input.t0, input.t1, input.t2);
                MizzleSurface surface = mizzle_ellipsoid_surface(mizzle_unity_camera(), ellipsoid, input.screen);
                if (!surface.found)
                    discard;
                depth = surface.depth;
                float facing = saturate(dot(surface.normal, UNITY_MATRIX_V[2].xyz));
                return float4(input.color.rgb * (0.25 + 0.2 * surface.normal.y) + pow(1 - facing, 3), 1);
            }
            ENDHLSL
        }
    }
}
