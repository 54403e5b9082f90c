using System;
using N = System.Numerics;

namespace UnityEngine
{
    // Runtime/Export/Math/Vector2.cs
    public struct Vector2
    {
        public float x, y;
        public Vector2(float x, float y) => (this.x, this.y) = (x, y);
    }

    // Runtime/Export/Math/Vector3.cs
    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);
        public float sqrMagnitude => Value.LengthSquared();
        public float magnitude => Value.Length();
        public static float Dot(Vector3 lhs, Vector3 rhs) => N.Vector3.Dot(lhs.Value, rhs.Value);
        internal N.Vector3 Value => new N.Vector3(x, y, z);
        public static Vector3 operator +(Vector3 a, Vector3 b) => Of(a.Value + b.Value);
        public static Vector3 operator -(Vector3 a, Vector3 b) => Of(a.Value - b.Value);
        public static Vector3 operator -(Vector3 a) => Of(-a.Value);
        public static Vector3 operator *(Vector3 a, float d) => Of(a.Value * d);
        internal static Vector3 Of(N.Vector3 value) => new Vector3(value.X, value.Y, value.Z);
    }

    // Runtime/Export/Math/Vector4.cs
    public struct Vector4
    {
        public float x, y, z, w;
        public Vector4(float x, float y, float z, float w) => (this.x, this.y, this.z, this.w) = (x, y, z, w);
        public static bool operator ==(Vector4 a, Vector4 b) => (a.x, a.y, a.z, a.w) == (b.x, b.y, b.z, b.w);
        public static bool operator !=(Vector4 a, Vector4 b) => !(a == b);
        public override bool Equals(object other) => other is Vector4 vector && vector == this;
        public override int GetHashCode() => x.GetHashCode();
    }

    // Runtime/Export/Math/Quaternion.cs
    public struct Quaternion
    {
        internal N.Quaternion Value;
        public static Quaternion identity => new Quaternion { Value = N.Quaternion.Identity };
        public static Quaternion Euler(float x, float y, float z) =>
            new Quaternion
            {
                Value = N.Quaternion.CreateFromYawPitchRoll(y * Mathf.Deg2Rad, x * Mathf.Deg2Rad, z * Mathf.Deg2Rad),
            };
        public static Vector3 operator *(Quaternion rotation, Vector3 point) =>
            Vector3.Of(N.Vector3.Transform(point.Value, rotation.Value));
    }

    // Runtime/Export/Math/Matrix4x4.cs and Math.bindings.cs. The rows of the matrix inside are Unity's columns.
    public unsafe struct Matrix4x4
    {
        internal N.Matrix4x4 Value;
        public static Matrix4x4 identity => Of(N.Matrix4x4.Identity);
        public Matrix4x4 inverse => N.Matrix4x4.Invert(Value, out N.Matrix4x4 result) ? Of(result) : default;
        public float this[int index]
        {
            get { fixed (N.Matrix4x4* values = &Value) return new Span<float>(values, 16)[index]; }
        }
        public static Matrix4x4 TRS(Vector3 pos, Quaternion q, Vector3 s) =>
            Of(N.Matrix4x4.CreateScale(s.Value) * N.Matrix4x4.CreateFromQuaternion(q.Value)
                * N.Matrix4x4.CreateTranslation(pos.Value));
        public static Matrix4x4 Scale(Vector3 vector) => TRS(default, Quaternion.identity, vector);
        public static Matrix4x4 Translate(Vector3 vector) => TRS(vector, Quaternion.identity, new Vector3(1, 1, 1));
        public static Matrix4x4 operator *(Matrix4x4 lhs, Matrix4x4 rhs) => Of(rhs.Value * lhs.Value);
        public Vector3 MultiplyPoint(Vector3 point) =>
            MultiplyPoint3x4(point) * (1 / N.Vector4.Transform(point.Value, Value).W);
        public Vector3 MultiplyPoint3x4(Vector3 point) => Vector3.Of(N.Vector3.Transform(point.Value, Value));
        public Vector3 MultiplyVector(Vector3 vector) => Vector3.Of(N.Vector3.TransformNormal(vector.Value, Value));
        internal static Matrix4x4 Of(N.Matrix4x4 value) => new Matrix4x4 { Value = value };
    }

    // Runtime/Export/Math/Color.cs
    public struct Color
    {
        public float r, g, b, a;
        public Color(float r, float g, float b, float a) => (this.r, this.g, this.b, this.a) = (r, g, b, a);
        public Color linear => new Color(Decode(r), Decode(g), Decode(b), a);
        public Color gamma => new Color(Encode(r), Encode(g), Encode(b), a);
        public static Color operator *(Color a, float b) => a * new Color(b, b, b, b);
        public static Color operator *(Color a, Color b) => new Color(a.r * b.r, a.g * b.g, a.b * b.b, a.a * b.a);
        private static float Decode(double value) =>
            (float)(value < 0.04045 ? value / 12.92 : Math.Pow((value + 0.055) / 1.055, 2.4));
        private static float Encode(double value) =>
            (float)(value < 0.0031308 ? value * 12.92 : 1.055 * Math.Pow(value, 1 / 2.4) - 0.055);
    }

    // Runtime/Export/Math/Color32.cs
    public struct Color32
    {
        public byte r, g, b, a;
        public Color32(byte r, byte g, byte b, byte a) => (this.r, this.g, this.b, this.a) = (r, g, b, a);
    }

    // Runtime/Export/Geometry/Bounds.cs and Math.bindings.cs
    public struct Bounds
    {
        public Bounds(Vector3 center, Vector3 size) => (min, max) = (center - size * 0.5f, center + size * 0.5f);
        public Vector3 min { get; set; }
        public Vector3 max { get; set; }
        public bool Contains(Vector3 point) => N.Vector3.Clamp(point.Value, min.Value, max.Value) == point.Value;
        public void Encapsulate(Vector3 point) => (min, max) =
            (Vector3.Of(N.Vector3.Min(min.Value, point.Value)), Vector3.Of(N.Vector3.Max(max.Value, point.Value)));
        public void Expand(float amount) =>
            (min, max) = (min - new Vector3(1, 1, 1) * (amount / 2), max + new Vector3(1, 1, 1) * (amount / 2));
    }

    // Runtime/Export/Geometry/Rect.cs
    public struct Rect { public Rect(float x, float y, float width, float height) { } }

    // Runtime/Export/Math/Mathf.cs and Math.bindings.cs
    public struct Mathf
    {
        public const float Deg2Rad = (float)Math.PI / 180;
        public static Color CorrelatedColorTemperatureToRGB(float kelvin) => throw new NotSupportedException();
    }

    // Runtime/Export/Random/Random.bindings.cs
    public static class Random { public static Vector3 insideUnitSphere => throw new NotSupportedException(); }
}
