using System;

namespace Mizzle
{
    public unsafe partial struct FluidLook
    {
        /// <summary>The settings of a common liquid.</summary>
        public static FluidLook Of(FluidPreset preset)
        {
            FluidLook look;
            MizzleException.Check(Native.FluidLookPreset(&look, (UIntPtr)sizeof(FluidLook), (uint)preset));
            return look;
        }
    }
}
