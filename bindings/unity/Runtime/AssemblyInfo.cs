using System.Runtime.CompilerServices;

[assembly: InternalsVisibleTo("Mizzle.Universal")]
[assembly: InternalsVisibleTo("UnityTests")]
