namespace Mizzle
{
    /// <summary>What a pipeline asks for at a point of a camera's frame, in this order.</summary>
    internal enum Stage
    {
        Opaque,
        Transparent,

        /// <summary>
        /// Lays the motion of the two before it over the pipeline's motion vectors, which are the colour target.
        /// </summary>
        Motion,
        Screen,
    }
}
