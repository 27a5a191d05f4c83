//! The staff's routes that a patient's object answers, once the team's object has said who asks and where it is.

use care::act::Act;
use care::patient::{Call, Linked, NewLine, Reader, StaffCall, ask};
use care::refusal::Result;
use care::routes::{Input, PatientOp};
use care::team::{Located, act};
use care::write::Write;
use serde::de::DeserializeOwned;

use super::teams::{TeamCaller, imports};
use super::{documents, pairing, telephone};
use crate::edge;
use crate::http::{Answer, Incoming, JSON};

impl Input for Incoming {
    fn body(&self) -> &[u8] {
        &self.body
    }

    fn path(&self, name: &str) -> String {
        self.param(name).unwrap_or_default().to_owned()
    }

    fn query<T: DeserializeOwned>(&self) -> Result<T> {
        Incoming::query(self)
    }
}

pub async fn serve(caller: &TeamCaller<'_>, op: PatientOp) -> Result<Answer> {
    let request = caller.request;
    let patient = match op {
        PatientOp::Preview => Write::parse(&request.body).map(|write| write.patient),
        PatientOp::PreviewPlan => Act::parse(&request.body).map(|act| act.patient),
        _ => request.id("p"),
    };
    let patient = caller.checked(patient).await?;
    let locate = act::Locate { patient: patient.clone(), pending: op == PatientOp::Erase };
    let Located { author, route, owners } = caller.act(locate).await?;
    let call = match op {
        PatientOp::Export => return documents::export(request, route, Reader::Staff(author)).await,
        PatientOp::Import => return imports::drafts(caller, author, &route).await,
        PatientOp::AsFhir => return imports::as_fhir(request, author, &route).await,
        PatientOp::Erase => {
            let stamps = edge::send(&request.env, &route, ask::Erase).await?;
            caller.follow_up(act::Erased { patient, object: route.name, stamps }).await?;
            return Ok(Answer::empty(204));
        }
        PatientOp::Rewrap => {
            let refresh = ask::Refresh { settings: None, rewrap: Some(request.config.wrapping_key()) };
            return Ok(Answer::json(200, &edge::send(&request.env, &route, refresh).await?));
        }
        _ => op.call(request, owners)?,
    };
    if let StaffCall::AddListener(listener) = &call
        && let Some(line) = NewLine::of(listener, request.config.carrier.as_ref(), &request.origin)?
    {
        return telephone::add(caller, route, author, line).await;
    }
    let answer = edge::pass_on(&request.env, &route, &Call::Staff { author, call }, caller.retry.as_ref()).await?;
    Ok(match op {
        PatientOp::AddListener | PatientOp::Relink => {
            let (bearer, pairing): (care::access::Bearer, _) = edge::read(&answer)?;
            let linked = Linked {
                pairing_code: pairing::issue(request, &pairing).await?,
                pairing_expires_at: pairing.expires,
                token: request.config.token_keys.sign(&bearer),
                listener: bearer.listener,
                phone: None,
                pin: None,
            };
            Answer::json(if op == PatientOp::AddListener { 201 } else { 200 }, &linked)
        }
        PatientOp::Correct => {
            let corrected = act::Corrected { listing: edge::read(&answer)?, object: route.name };
            Answer::json(200, &caller.follow_up(corrected).await?)
        }
        PatientOp::PrintSheet => super::sheets::with_its_code(request, route, edge::read(&answer)?)?,
        PatientOp::Revoke => Answer::empty(204),
        _ => Answer::new(200, JSON, answer),
    })
}
