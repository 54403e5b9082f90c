namespace Mizzle
{
    /// <summary>The fraction of the picture's size that a pass works at.</summary>
    public enum Downsample
    {
        /// <summary>Every pixel.</summary>
        Full = 1,

        /// <summary>Every second pixel, each way.</summary>
        Half = 2,

        /// <summary>Every fourth pixel, each way.</summary>
        Quarter = 4,
    }

    /// <summary>A <see cref="Downsample"/> that Mizzle may choose.</summary>
    public enum AutomaticDownsample
    {
        /// <summary>By the particles' size on screen.</summary>
        Automatic = 0,

        /// <summary>Every pixel.</summary>
        Full = 1,

        /// <summary>Every second pixel, each way.</summary>
        Half = 2,

        /// <summary>Every fourth pixel, each way.</summary>
        Quarter = 4,
    }

    /// <summary>Where fluids and soft particles come among Unity's transparent objects.</summary>
    public enum FluidOrder
    {
        /// <summary>Transparent objects lie over the fluid, so liquid shows inside a glass.</summary>
        BeforeTransparents = 0,

        /// <summary>The fluid refracts transparent objects, as if they were all behind it.</summary>
        AfterTransparents = 1,
    }

    /// <summary>Whether an actor casts the main light's shadows, which are those of solid ellipsoids.</summary>
    public enum ShadowCasting
    {
        /// <summary>Impostors do, and fluid whose transparency is under a half.</summary>
        IfOpaque = 0,

        /// <summary>Every look but soft particles does.</summary>
        On = 1,

        /// <summary>None does.</summary>
        Off = 2,
    }

    /// <summary>When rain is drawn.</summary>
    public enum RainOrder
    {
        /// <summary>Temporal anti-aliasing, motion blur and depth of field leave the drops sharp.</summary>
        AfterPostProcessing = 0,

        /// <summary>The drops get bloom and tonemapping, and also the blurs.</summary>
        BeforePostProcessing = 1,
    }
}
