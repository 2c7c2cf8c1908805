// The benchmark adds the test programs.
pub fn total(json: &str) -> u32 {
    let record: serde_json::Value = serde_json::from_str(json).unwrap();
    text::numbers(&record.to_string()).iter().sum()
}
