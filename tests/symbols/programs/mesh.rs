mod grid {
    pub mod cold {
        pub struct Mesh<T>(pub T);
        pub trait Relax {
            fn relax(&self, steps: usize) -> usize;
        }
        impl<T> Relax for Mesh<T> {
            #[inline(never)]
            fn relax(&self, steps: usize) -> usize { // heading of relax
                (0..steps).fold(1usize, |sum, i| sum.wrapping_mul(sum | 3) ^ i)
            }
        }
    }
}

fn main() {
    use grid::cold::Relax;
    println!("{}", grid::cold::Mesh(1.0f64).relax(std::env::args().count()));
}
