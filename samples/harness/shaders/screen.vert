// One triangle that covers the target.
#version 450

layout(location = 0) out vec2 screen_position;

void main() {
    screen_position = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4.0 - 1.0;
    gl_Position = vec4(screen_position, 0.0, 1.0);
}
