namespace Mizzle
{
    public partial struct ActorDesc
    {
        /// <summary>Sets the basis and the translation from a column-major matrix.</summary>
        public void SetTransform(in Float16 localToWorld)
        {
            for (int index = 0; index < 9; index++)
                Basis[index] = localToWorld[index / 3 * 4 + index % 3];
            Translation = new Double3(localToWorld[12], localToWorld[13], localToWorld[14]);
        }
    }

    public partial struct CameraDesc
    {
        /// <summary>
        /// Sets the view from a column-major matrix, and moves the origin to <paramref name="eye"/>, so that shaders
        /// work with small numbers however far out the camera is.
        /// </summary>
        public void SetView(in Float16 worldToView, Double3 eye)
        {
            (View, Origin) = (worldToView, eye);
            for (int row = 0; row < 3; row++)
                View[12 + row] =
                    (float)(View[row] * eye.X + View[4 + row] * eye.Y + View[8 + row] * eye.Z + View[12 + row]);
        }
    }
}
