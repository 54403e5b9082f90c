using System;

namespace Mizzle.Sample
{
    /// <summary>
    /// A right-handed camera with +Y up, for plain Vulkan. An engine passes the matrices that it has.
    /// </summary>
    public static class Cameras
    {
        public static void LookAt(ref CameraDesc camera, Double3 eye, Double3 target)
        {
            Double3 back = Normalize(new Double3(eye.X - target.X, eye.Y - target.Y, eye.Z - target.Z));
            Double3 right = Normalize(Cross(new Double3(0, 1, 0), back)), up = Cross(back, right);
            (camera.Origin, camera.View) = (eye, default);
            for (int column = 0; column < 3; column++)
            {
                camera.View[4 * column] = (float)right[column];
                camera.View[4 * column + 1] = (float)up[column];
                camera.View[4 * column + 2] = (float)back[column];
            }
            camera.View[15] = 1;
        }

        public static void Perspective(ref CameraDesc camera, double degrees, double aspect, float near)
        {
            double halfHeight = Math.Tan(degrees * Math.PI / 360);
            camera.Projection = default;
            camera.Projection[0] = (float)(1 / (halfHeight * aspect));
            camera.Projection[5] = (float)(-1 / halfHeight);
            camera.Projection[10] = camera.Projection[11] = -1;
            camera.Projection[14] = -near;
        }

        private static Double3 Cross(Double3 a, Double3 b) =>
            new Double3(a.Y * b.Z - a.Z * b.Y, a.Z * b.X - a.X * b.Z, a.X * b.Y - a.Y * b.X);

        private static Double3 Normalize(Double3 v)
        {
            double length = Math.Sqrt(v.X * v.X + v.Y * v.Y + v.Z * v.Z);
            return new Double3(v.X / length, v.Y / length, v.Z / length);
        }
    }
}
