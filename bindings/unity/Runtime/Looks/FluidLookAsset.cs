using UnityEngine;

namespace Mizzle
{
    /// <summary>A smooth liquid surface. The defaults are water.</summary>
    [CreateAssetMenu(menuName = "Mizzle/Fluid Look", fileName = "Fluid Look")]
    public sealed class FluidLookAsset : LookAsset
    {
        /// <summary>Choosing one in the inspector replaces the settings.</summary>
        [Tooltip("Choosing one replaces the settings below.")]
        public FluidPreset preset;

        /// <summary>The library's settings.</summary>
        public FluidSettings settings = new FluidSettings();

        /// <summary>Optional shading of your own.</summary>
        public Shading shading = new Shading();

        [SerializeField, HideInInspector] private FluidPreset loadedPreset;

        internal override bool WritesDepth => settings.writeDepth;

        internal override bool BlocksLight => settings.transparency < 0.5f;

        /// <summary>Replaces the settings with those of a common liquid.</summary>
        public void LoadPreset(FluidPreset chosen)
        {
            settings.Read(FluidLook.Of(chosen));
            preset = loadedPreset = chosen;
        }

        internal override void Apply(ref Look look, Context context, TextureCache textures)
        {
            FluidLook desc = settings.Write(FluidLook.Default, textures);
            look ??= context.CreateLook(desc);
            look.Update(desc);
            shading.Apply(look, textures);
        }

        private void OnValidate()
        {
            if (preset != loadedPreset && Library.IsPresent)
                LoadPreset(preset);
        }
    }
}
