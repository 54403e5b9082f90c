// The harness's mesh shaders in HLSL.
#include "mizzle_impostors.hlsl"

[[vk::binding(0)]] cbuffer Frame {
    row_major float4x4 view;
    row_major float4x4 projection;
    float3 light_direction;
    uint reversed_z;
    float3 light_color;
    float3 ambient[9];
};

struct Particle {
    [[vk::location(0)]] float3 position : POSITION;
    [[vk::location(1)]] float radius : TEXCOORD0;
    [[vk::location(2)]] float3 corner : TEXCOORD1;
    [[vk::location(3)]] float4 color : COLOR;
    [[vk::location(4)]] float4 t0 : TEXCOORD2;
    [[vk::location(5)]] float4 t1 : TEXCOORD3;
    [[vk::location(6)]] float4 t2 : TEXCOORD4;
};

struct Targets {
    float4 color : SV_Target0;
    float view_distance : SV_Target1;
    float4 normal : SV_Target2;
};

MizzleCamera frame_camera() { return mizzle_camera(view, projection, reversed_z != 0); }

Targets targets_of(MizzleSurface surface, float3 color) {
    Targets targets = {float4(color, 1), surface.view_distance, float4(surface.normal, 0)};
    return targets;
}

float4 ellipsoids_vert(Particle given, out Particle passed) : SV_Position {
    MizzleEllipsoid ellipsoid = mizzle_ellipsoid(given.position, given.t0, given.t1, given.t2);
    float4 position = mizzle_ellipsoid_corner(frame_camera(), ellipsoid, given.corner.xy);
    passed = given;
    passed.corner.xy = position.xy;
    return position;
}

Targets ellipsoids_frag(Particle given, out float depth : SV_Depth) {
    MizzleEllipsoid ellipsoid = mizzle_ellipsoid(given.position, given.t0, given.t1, given.t2);
    MizzleSurface surface = mizzle_ellipsoid_surface(frame_camera(), ellipsoid, given.corner.xy);
    if (!surface.found) discard;
    depth = surface.depth;
    float3 light = mizzle_ellipsoid_light(surface.normal, light_direction, light_color, ambient);
    return targets_of(surface, given.color.rgb * light);
}

float4 spheres_vert(Particle given, out Particle passed) : SV_Position {
    passed = given;
    return mizzle_sphere_corner(frame_camera(), given.position, given.radius, given.corner.xy);
}

Targets spheres_frag(Particle given) {
    MizzleSurface surface = mizzle_sphere_surface(frame_camera(), given.position, given.radius, given.corner.xy);
    if (!surface.found) discard;
    float3 light = mizzle_sphere_light(surface.normal, light_direction, light_color, ambient[0]);
    return targets_of(surface, given.color.rgb * light);
}
